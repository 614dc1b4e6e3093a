package stdlib

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// follow looks up a dotted path whose parts, but for the last, are modules or classes.
func follow(t *testing.T, path string) (Member, bool) {
	t.Helper()
	parts := strings.Split(path, ".")
	namespace, ok := Module(parts[0])
	require.True(t, ok, path)
	for _, part := range parts[1 : len(parts)-1] {
		member, _ := namespace.Member(part)
		namespace, ok = member.Namespace()
		require.True(t, ok, path)
	}
	return namespace.Member(parts[len(parts)-1])
}

func TestIsModule(t *testing.T) {
	for _, name := range []string{"os", "__future__", "zoneinfo", "dummy_threading", "parser", "tomllib", "compression", "winreg", "antigravity"} {
		assert.True(t, IsModule(name), name)
	}
	for _, name := range []string{"", "numpy", "os.path", "os whole", "pathlib:Path", "test", "typing_extensions", "zzz", "o", "é"} {
		assert.False(t, IsModule(name), name)
	}
}

func TestStarExports(t *testing.T) {
	for _, c := range []struct {
		module, name    string
		exported, known bool
	}{
		{"os", "system", true, true},
		{"os", "open", true, true},
		{"os.path", "join", true, true},
		{"math", "sqrt", true, true},
		{"math", "eval", false, true},
		{"os", "sys", false, true},
		{"random", "_os", false, true},
		{"math", "fma", false, false},
		{"os", "startfile", false, false},
		{"numpy", "array", false, false},
	} {
		exported, known := StarExports(c.module, c.name)
		assert.Equal(t, [2]bool{c.exported, c.known}, [2]bool{exported, known}, "%s %s", c.module, c.name)
	}
}

func TestNamesOfAnyVersionAndPlatformExist(t *testing.T) {
	for path := range strings.FieldsSeq(`
		os.startfile ctypes.windll select.kqueue socket.socket.ioctl signal.Signals.CTRL_C_EVENT winreg.OpenKey
		asyncio.WindowsSelectorEventLoopPolicy subprocess._winapi sys._MEIPASS sys.ps1 builtins.exit
		unittest.makeSuite collections.Callable typing.Pattern itertools.batched json.__version__ json.__file__
		xml.etree.ElementTree.parse pathlib.WindowsPath.home http.HTTPStatus.NOT_FOUND ctypes.c_int.from_buffer
		collections.abc.Sequence.register builtins.int.mro builtins.str.__len__ idlelib.anything`) {
		_, ok := follow(t, path)
		assert.True(t, ok, path)
	}
}

func TestInventedNamesDoNot(t *testing.T) {
	for path := range strings.FieldsSeq(`
		json.parse time.clock os.path.extension datetime.now datetime.datetime.timedelta pathlib.Path.read
		http.HTTPStatus.MISSING builtins.str.reverse random.__version__ winreg.ReadKey os.StrPath json._parse`) {
		_, ok := follow(t, path)
		assert.False(t, ok, path)
	}
}

func TestMembersThatAreModules(t *testing.T) {
	for path, module := range map[string]string{
		"random._os": "os", "os.path": "os.path", "os.path.os": "os", "json.decoder": "json.decoder",
		"subprocess.msvcrt": "msvcrt", "datetime.time": "", "random.random": "", "unittest.main": "",
	} {
		member, _ := follow(t, path)
		assert.Equal(t, module, member.ModuleName(), path)
	}
}

func TestNamesIncludeInheritedOnes(t *testing.T) {
	member, _ := follow(t, "collections.Counter")
	counter, _ := member.Namespace()
	assert.Subset(t, counter.Names(), []string{"most_common", "items", "mro"})
}

// The search relies on the generator's order, and on each key that a section names being there.
func TestEveryRecordIsFound(t *testing.T) {
	for _, record := range strings.Split(index, "@")[1:] {
		key, _, _ := strings.Cut(record, " ")
		namespace, ok := section(key)
		require.True(t, ok, key)
		for holder := range namespace.holders(false) {
			require.NotEmpty(t, holder.key, key)
		}
		for _, line := range slices.Collect(strings.Lines(record))[1:] {
			name := strings.Fields(line)[0]
			_, ok := namespace.notes(name)
			require.True(t, ok, "%s %s", key, name)
			if member, _ := namespace.Member(name); member.target != "" {
				_, ok := section(member.target)
				require.True(t, ok, "%s %s", key, name)
			}
		}
	}
}

func BenchmarkIsModule(b *testing.B) {
	for b.Loop() {
		IsModule("result")
	}
}

func BenchmarkMember(b *testing.B) {
	for b.Loop() {
		os, _ := Module("os")
		os.Member("getcwd")
	}
}
