package analysis

import (
	"fmt"
	"math/rand/v2"

	"github.com/astgate/astgate/internal/base/overlay"
	"github.com/astgate/astgate/internal/policy/layers"
	"github.com/astgate/astgate/internal/policy/project"
	"github.com/astgate/astgate/internal/python/contract"
	"github.com/astgate/astgate/internal/python/library"
)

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
type Layer = layers.Spec

// Codebase is the code around a snippet. It is safe for concurrent use.
type Codebase struct {
	Members      memberMemo
	Library      *library.Library
	Project      *project.Code
	Architecture *layers.Map
	// Contract is nil unless the policy names one.
	Contract *contract.Stub

	// identity keeps what workers recall of this codebase from what they do of another.
	identity uint64
}

// OpenCodebase prepares a codebase, or says what is wrong with its settings.
func OpenCodebase(options CodebaseOptions) (*Codebase, error) {
	c := Codebase{identity: rand.Uint64()}
	var err error
	if c.Library, err = library.Open(options.Project, options.SitePackages); err != nil {
		return nil, err
	}
	c.Project = project.Open(options.Project, options.SitePackages)
	if c.Architecture, err = layers.New(options.Root, options.Layers); err != nil {
		return nil, err
	}
	if options.Contract != "" {
		if c.Contract, err = contract.Load(options.Contract); err != nil {
			return nil, fmt.Errorf("cannot use the stub: %w", err)
		}
	}
	return &c, nil
}

// On returns the codebase with its modules as they are on a disk with changes.
func (c *Codebase) On(disk *overlay.Disk) *Codebase {
	return &Codebase{Library: c.Library.On(disk), Project: c.Project, Architecture: c.Architecture, Contract: c.Contract, identity: rand.Uint64()}
}

// HasLayers reports whether the policy describes an architecture.
func (c *Codebase) HasLayers() bool { return len(c.Architecture.Layers) > 0 }
