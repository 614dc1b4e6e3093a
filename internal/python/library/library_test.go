package library

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type files map[string]string

// open writes the files, and opens their src as the project and their site as site-packages.
func open(t *testing.T, tree files) *Library {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("src", 0o755))
	require.NoError(t, os.Mkdir("site", 0o755))
	for name, text := range tree {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	l, err := Open([]string{"src"}, []string{"site"})
	require.NoError(t, err)
	return l
}

func TestAttributes(t *testing.T) {
	for name, c := range map[string]struct {
		tree       files
		has, lacks string
	}{
		"every kind of binding": {
			files{"src/m.py": "import os.path\nif os:\n    a, *b = 1, 2\nfor c in b: pass\ndef f():\n    global d\n    d = e = 1\ng: int\n"},
			"m.os.path m.a m.b m.c m.d m.f m.g m.__file__ m.__name__", "m.e m.os.nothing m.__version__",
		},
		"re-exports": {
			files{"src/p/__init__.py": "from .a import C as D\nfrom . import a\nE = a.C", "src/p/a.py": "class C:\n    x = 1", "src/p/b.py": ""},
			"p.D.x p.E.x p.a.C p.b", "p.C p.D.y p.E.y p.a.D p.c",
		},
		"a function that hides its module": {
			files{"src/p/__init__.py": "from .run import run, Job", "src/p/run.py": "def run(): ...\nclass Job: ..."},
			"p.run p.Job", "p.Job.x",
		},
		"star imports": {
			files{
				"src/m.py": "from a import *\nfrom b import *\nfrom c import *\nfrom math import *",
				"src/a.py": "x = _y = 1", "src/b.py": "__all__ = ['_u']\n__all__ += ('v',)\n_u = v = w = 1",
				"src/c.py": "__all__ = []\n__all__.append('_z')\n_z = 1",
			},
			"m.x m._u m.v m._z m.sqrt m.fma", "m._y m.w m.nothing",
		},
		"a cycle of imports": {
			files{"src/a.py": "from b import *\nfrom b import z\nx = 1", "src/b.py": "from a import *\nfrom a import z\ny = 1"},
			"a.y b.x a.z", "a.w b.w",
		},
		"base classes": {
			files{"src/m.py": `
import abc, collections, typing, unseen
class A(typing.Generic[T], metaclass=abc.ABCMeta):
    __slots__ = ("slot",)
    def __init__(self):
        self.own = 1
        type(self).count = 1
    def __init_subclass__(cls):
        cls.tag = 1
A.later = 1
class B(A[int], collections.OrderedDict): ...
class C(unseen.Base): ...
`},
			"m.B.slot m.B.count m.B.tag m.B.later m.B.register m.B.move_to_end m.B.mro m.B.__doc__ m.C.anything", "m.B.own m.A.keys",
		},
		"classes that gain names": {
			files{"src/m.py": `
class Meta(type): ...
def extend(cls): ...
class A(metaclass=Meta): ...
class B(A): ...
@extend
class C: ...
class D: ...
extend(D)
class E: ...
for name in "xy":
    setattr(E, name, 1)
class F: ...
`},
			"m.A.x m.B.x m.C.x m.D.x m.E.x", "m.F.x",
		},
		"modules that gain names": {
			files{
				"src/a.py": "def __getattr__(name): ...", "src/b.py": "globals().update(x=1)",
				"src/c.py": "import sys\nsys.modules[__name__] = object()", "src/d.py": "import sys\nsetattr(sys.modules[__name__], 'x', 1)",
				"src/e.py": "exec('x = 1')", "src/f.py": "from unseen import *", "src/g.py": "from a import *",
				"src/h.py": "import lazy\nlazy.install(__name__)", "src/i.py": "def broken(:", "site/j.abi3.so": "",
				"src/k.py": "import logging, sys\nlog = logging.getLogger(__name__)\n'a' in globals()\n'a' in sys.modules\ndef f(): return locals()",
			},
			"a.x b.x c.x d.x e.x f.x g.x h.x i.x j.x", "k.x",
		},
		"stubs": {
			files{
				"site/a.so": "", "site/a.pyi": "def f(): ...\nclass C: ...",
				"site/b/__init__.py": "x = 1", "site/b/fast.so": "", "site/b-stubs/__init__.pyi": "y: int", "site/b-stubs/fast.pyi": "z: int",
			},
			"a.f a._private a.C._private b.x b.y b.fast.z", "a.g a.C.g b.z b.fast.y",
		},
		"the project comes first": {
			files{"src/m.py": "x = 1", "site/m.py": "y = 1", "src/calendar.py": "own = 1", "site/json.py": "own = 1", "src/n/data.txt": "", "site/n.py": "x = 1"},
			"m.x calendar.own calendar.month n.x", "m.y calendar.nothing json.own n.y",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := open(t, c.tree)
			for path := range strings.FieldsSeq(c.has) {
				assert.True(t, l.Follow(path).Exists, path)
			}
			for path := range strings.FieldsSeq(c.lacks) {
				assert.False(t, l.Follow(path).Exists, path)
			}
		})
	}
}

func TestImport(t *testing.T) {
	l := open(t, files{
		"src/space/a.py": "", "site/space/b/__init__.py": "", "site/plain.py": "def __getattr__(name): ...",
		"site/moves.py": "import sys\nsys.meta_path.append(finder)", "site/spread/__init__.py": "__path__ = extend(__path__)",
		"site/linked.pth": "# note\nimport hook\n../work\n", "work/linked.py": "",
		"site/__editable___tool_finder.py": "MAPPING = {'tool': '/src/tool'}", "site/plain-1.0.dist-info/RECORD": "",
	})
	for name, want := range map[string]string{
		"space.a": "", "space.b": "", "moves.any.thing": "", "spread.more": "", "linked": "", "tool.cli": "", "os.path": "", "__main__": "",
		"space.c.d": "space.c", "plain.sub": "plain.sub", "Plain": "Plain", "hook": "hook", "xml.tree.nodes": "xml.tree",
	} {
		_, missing := l.Import(name)
		assert.Equal(t, want, missing, name)
	}
	assert.Equal(t, []string{"a", "b"}, l.Submodules("space"))
	assert.Contains(t, l.Submodules("concurrent"), "futures")
}

func TestEachFileIsReadOnce(t *testing.T) {
	l := open(t, files{"src/m.py": "x = 1"})
	require.True(t, l.Follow("m.x").Exists)
	require.NoError(t, os.WriteFile("src/m.py", []byte("y = 1"), 0o644))
	assert.False(t, l.Follow("m.y").Exists)
}

func TestARingOfImportsIsSafeFromEverySide(t *testing.T) {
	const count = 40
	tree := files{}
	for i := range count {
		tree[fmt.Sprintf("src/m%d.py", i)] = fmt.Sprintf("from m%d import *\nfrom m%d import *\nx%d = 1", (i+1)%count, (i+2)%count, i)
	}
	l := open(t, tree)
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() {
			assert.True(t, l.Follow(fmt.Sprintf("m%d.x0", i)).Exists)
			assert.False(t, l.Follow(fmt.Sprintf("m%d.y", i)).Exists)
		})
	}
	group.Wait()
}

func TestPlaceOf(t *testing.T) {
	l := open(t, nil)
	for file, want := range map[string][2]string{
		"src/a/b.py": {"a.b", "a"}, "src/a/__init__.py": {"a", "a"}, "src/top.py": {"top", ""}, "elsewhere/a.py": {}, "": {},
	} {
		place, ok := l.PlaceOf(file)
		assert.Equal(t, want, [2]string{place.Module, place.Package}, file)
		assert.Equal(t, want[0] != "", ok, file)
	}
}

func TestOpenNamesAFolderThatCannotBeRead(t *testing.T) {
	open(t, files{"src/m.py": ""})
	_, err := Open([]string{"absent"}, nil)
	require.ErrorContains(t, err, "cannot read the project folder absent")
	_, err = Open(nil, []string{"src/m.py"})
	require.ErrorContains(t, err, "cannot read the site-packages folder src/m.py")
}
