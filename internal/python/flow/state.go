package flow

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file follows the state of a graph such as LangGraph's. Each node is a function that is given the state, and
// returns the keys to change in it. Any node may run after any other, so a key holds all that any node returns for it.

type stateGraph struct {
	// nodes are the functions that change the state, and readers all that are given it.
	nodes   []*function
	readers map[*function]bool
	updates []*Value
}

// noGraph is shared by the programs that have none, and is never changed.
var noGraph stateGraph

func (p *Program) stateGraph() *stateGraph {
	if p.graph != nil {
		return p.graph
	}
	if p.graph = &noGraph; p.MayHaveTrait != nil && !p.MayHaveTrait("graph-node") {
		return p.graph
	}
	for i, callees := range p.module.Callees() {
		if fact := invocation.Find(callees, catalog.Is, "graph-node"); fact != nil {
			p.addNodes(p.module.Calls[i], fact)
		}
	}
	return p.graph
}

func (p *Program) addNodes(call *ast.Call, fact *catalog.Fact) {
	if p.graph == &noGraph {
		p.graph = &stateGraph{readers: map[*function]bool{}}
	}
	for i := range fact.Parameters {
		for _, node := range p.module.Resolve(invocation.Argument(call, &fact.Parameters[i])) {
			if node.Kind != sema.Function {
				continue
			}
			f := p.function(p.module.Inner(node.Node))
			if fact.Variant != "reader" && !p.graph.readers[f] {
				p.graph.nodes = append(p.graph.nodes, f)
			}
			p.graph.readers[f] = true
		}
	}
}

// isState reports whether a parameter is the one by which a node gets the state.
func (p *Program) isState(f *function, index int) bool {
	if f.scope.Class() != nil {
		index--
	}
	return index == 0 && p.stateGraph().readers[f]
}

// stateUpdates lists what the nodes return, or give as the update of a command.
func (p *Program) stateUpdates() []*Value {
	g := p.stateGraph()
	if g.updates == nil {
		for _, node := range g.nodes {
			for _, result := range p.build(node).result.In {
				g.updates = append(g.updates, p.updateIn(result))
			}
		}
	}
	p.spend(len(g.updates))
	return g.updates
}

func (p *Program) updateIn(result *Value) *Value {
	if call := result.Identity().Call(); call != nil {
		if fact := invocation.Find(p.module.Resolve(call.Func), catalog.Is, "state-update"); fact != nil {
			if update := invocation.Argument(call, &fact.Parameters[0]); update != nil {
				return p.ValueOf(update)
			}
			return p.either()
		}
	}
	return result
}

// pickFromState turns a part of the state into what is put under its key, by the nodes or from outside.
func (p *Program) pickFromState(part *Value) {
	state := part.owner
	p.expand(state)
	p.pickBudget -= len(state.In)
	part.Op, part.In = Shared, []*Value{p.value(Unknown, state.Node)}
	for _, update := range state.In {
		part.In = append(part.In, p.pick(update, part.key))
	}
}
