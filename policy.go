package astgate

// Policy says what code may do. The zero Policy is the default one: every rule, the default
// allowlist and three levels of loops. docs/policy.md describes each setting.
type Policy struct {
	// AllowedImports is the whole allowlist: nil is the default one, and an empty slice allows nothing.
	// An entry is a module, `a.*` (a and all below it), `*`, `@stdlib` or `@default`.
	AllowedImports []string
	// ExtendAllowedImports adds to the allowlist.
	ExtendAllowedImports []string
	// ExtendForbiddenCalls are forbidden besides eval, exec, system and spawn, by full name.
	ExtendForbiddenCalls []string
	// MaxLoopDepth is 1 to 100; 0 means 3.
	MaxLoopDepth int
	// Select and Ignore hold rule ids or group names. An empty Select means every rule.
	Select, Ignore []string
	// Strict makes warnings fail too.
	Strict bool
	// AllowedHosts may be called over the network; `*.example.com` covers subdomains.
	// Once it is not nil, a call to any other host is an error.
	AllowedHosts []string
	// SQLReadOnly refuses every query that is not certain to only read.
	SQLReadOnly bool
	// ModelSources are further functions, by full name, that return a model's output.
	ModelSources []string
	// Project and SitePackages are import roots of code that a snippet may use. They are parsed, never imported.
	Project, SitePackages []string
	// Layers place files in an architecture. Their paths are relative to Root.
	Layers []Layer
	// Root is the policy file's folder; empty means the working directory.
	Root string
	// Contract is the path of a .pyi stub that the code must meet.
	Contract string
	// MaxSize is the largest snippet read, in bytes; 0 means [DefaultMaxSize].
	MaxSize int
}

// DefaultMaxSize is the size limit of a policy that sets none.
const DefaultMaxSize = 16 << 20

// Layer is one layer of an architecture.
type Layer struct {
	Name string
	// Paths are globs for the layer's files.
	Paths []string
	// MayImport is the layer's allowlist, written as [Policy.AllowedImports] is.
	MayImport []string
	// Pure says that the layer's methods return new values and change nothing.
	Pure bool
}
