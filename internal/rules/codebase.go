package rules

// CodebaseOptions names the code around a snippet, as the policy gives it.
type CodebaseOptions struct {
	Project, SitePackages []string
	Layers                []Layer
	// Root is the folder that the layers' paths are relative to; empty means the working directory.
	Root string
	// Contract is the path of a stub, or "".
	Contract string
}

// Layer is one layer of an architecture, as the policy gives it.
type Layer struct {
	Name      string
	Paths     []string
	MayImport []string
	Pure      bool
}

// Codebase is the code around a snippet. It is safe for concurrent use.
type Codebase struct{}

// OpenCodebase prepares a codebase, or says what is wrong with its settings.
func OpenCodebase(CodebaseOptions) (*Codebase, error) { return &Codebase{}, nil }
