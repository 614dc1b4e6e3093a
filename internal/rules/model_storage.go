package rules

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/flow"
	"github.com/astgate/astgate/internal/sema"
)

// This file finds the sinks that are methods of files, paths and databases, whose types can seldom be seen.

// addMethod takes the sinks that are known by a method's name.
func (s *modelSinks) addMethod(call namedCall) {
	receiver := receiverOf(call.Call)
	if unsafe := sema.Argument(call.Call, -1, "unsafe_allow_html"); unsafe != nil && !s.surely(unsafe, false) {
		s.add(call.Call, asHTML, append(slices.Clip(call.Args), sema.Argument(call.Call, -1, "body"))...)
	}
	if file := sema.Argument(call.Call, -1, "file"); call.name == "print" && file != nil && s.isFile(file) {
		s.add(call.Call, asStored, call.Args...)
	}
	if receiver == nil {
		return
	}
	switch call.name {
	case "write_text", "write_bytes":
		s.add(call.Call, asStored, sema.Argument(call.Call, 0, "data"))
		fallthrough
	case "read_text", "read_bytes", "unlink", "rmdir", "mkdir", "touch", "iterdir", "rglob", "chmod", "symlink_to":
		if !s.Resolve(receiver)[0].IsNamed() || s.Resolve(receiver)[0].Unimported {
			s.add(call.Call, asPath, receiver)
		}
	case "open", "rename", "replace", "glob":
		if call.library() == "pathlib" || call.name != "replace" && s.valueOf(receiver).Identity().Op == flow.Operated {
			s.add(call.Call, asPath, receiver)
			if call.name != "open" {
				s.add(call.Call, asPath, sema.Argument(call.Call, 0, "target"))
			}
		}
	case "write", "writelines", "writerow", "writerows":
		if strings.HasPrefix(call.name, "writerow") || s.isFile(receiver) {
			s.add(call.Call, asStored, call.Args...)
		}
	case "to_csv", "to_json", "to_excel", "to_parquet", "to_pickle", "to_sql":
		if target := sema.Argument(call.Call, 0, "name", "path", "path_or_buf"); target != nil {
			s.add(call.Call, asStored, receiver)
		}
	case "dump", "safe_dump":
		if call.library() == "yaml" && sema.Argument(call.Call, 1, "stream") != nil {
			s.add(call.Call, asStored, sema.Argument(call.Call, 0, "data"))
		}
	default:
		s.addDatabaseMethod(call, receiver)
	}
}

// isFile takes anything with a write method for a file, unless it is known to be a screen, a buffer or a connection.
func (s *modelSinks) isFile(e ast.Expr) bool {
	switch sema.LastName(e) {
	case "stdout", "stderr", "stdin", "wfile", "writer", "st", "response":
		return false
	}
	return slices.ContainsFunc(s.Resolve(e), func(v sema.Value) bool {
		return isUnresolved(v) && !s.importsAny("streamlit") || v.Kind == sema.External && strings.HasSuffix(v.Name, "()") &&
			(fileOpeners.Has(strings.TrimSuffix(v.Name, "()")) || strings.HasSuffix(v.Name, ".open()"))
	})
}

func (s *modelSinks) addDatabaseMethod(call namedCall, receiver ast.Expr) {
	switch call.name {
	case "find", "aggregate":
		if s.isCollection(receiver) {
			s.addFilter(call)
		}
	case "find_one", "delete_one", "delete_many", "count_documents", "find_one_and_delete":
		s.addFilter(call)
	case "update_one", "update_many", "replace_one", "find_one_and_update", "find_one_and_replace":
		s.addFilter(call)
		s.add(call.Call, asStored, sema.Argument(call.Call, 1, "update", "replacement"))
	case "insert_one", "insert_many", "add_texts", "add_documents", "upsert", "put_item", "put_object":
		s.add(call.Call, asStored, argumentsOf(call.Call)...)
	case "add", "add_all", "merge", "create", "get_or_create", "update_or_create", "bulk_create":
		if s.hasDatabaseReceiver(call.Call) || isModelManager(receiver) || call.library() == "chromadb" {
			s.add(call.Call, asStored, argumentsOf(call.Call)...)
		}
	case "set", "setex", "hset", "lpush", "rpush", "sadd":
		if call.library() == "redis" || strings.Contains(sema.LastName(receiver), "redis") {
			s.add(call.Call, asStored, argumentsOf(call.Call)...)
		}
	}
}

// isCollection tells MongoDB's find from a string's: by names such as users_collection, db.users and
// db["users"], or by a value that comes from a client.
func (s *modelSinks) isCollection(e ast.Expr) bool {
	if name := strings.ToLower(sema.LastName(e)); strings.HasSuffix(name, "collection") || name == "coll" || isDatabase(s.Pass, e) {
		return true
	}
	switch n := e.(type) {
	case *ast.Attribute:
		if isNamedLikeDatabase(s.Pass, n.Value) {
			return true
		}
	case *ast.Subscript:
		return isNamedLikeDatabase(s.Pass, n.Value)
	}
	return s.importsAny("pymongo", "motor") &&
		(s.valueOf(e).Identity().Op == flow.Parameter || shared(s.Pass, newMongoObjects).Fact(s.valueOf(e)) > 0)
}

// mongoObjects knows which values are a client or a part of one.
type mongoObjects struct{ *flow.Solver[flow.Level] }

func newMongoObjects(p *Pass) mongoObjects {
	decide := func(v *flow.Value) (flow.Level, bool) {
		if p.calls(v, "*MongoClient", "*MotorClient") {
			return 1, true
		}
		return 0, !v.Passes() && v.Op != flow.Part && !strings.HasPrefix(calledName(v), "get_")
	}
	return mongoObjects{flow.NewSolver(p.flow(), flow.Domain[flow.Level]{Join: flow.Higher, Decide: decide})}
}

func (s *modelSinks) addFilter(call namedCall) {
	argument := sema.Argument(call.Call, 0, "filter", "pipeline")
	if argument == nil {
		return
	}
	s.addValues(call.Call, asFilter, func() []*flow.Value {
		filter := s.valueOf(argument)
		if call.name == "aggregate" {
			stage := s.flow().Each(filter)
			return []*flow.Value{s.flow().Each(stage), s.flow().Each(s.flow().Item(stage, "$match"))}
		}
		return []*flow.Value{s.flow().Each(filter), s.flow().Item(filter, "$where")}
	})
	s.add(call.Call, asFilterValue, argument)
}
