package changed

import (
	"fmt"
	"hash/maphash"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/base/safefile"
)

func git(t *testing.T, args ...string) {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

// enterRepository commits the files, each holding x = 1, in a new working directory.
func enterRepository(t *testing.T, objectFormat string, files ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git, links and odd file names")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(t.TempDir())
	git(t, "init", "--object-format="+objectFormat)
	for _, file := range files {
		write(t, file, "x = 1\n")
	}
	commit(t, ".")
}

func commit(t *testing.T, dir string) {
	t.Helper()
	git(t, "-C", dir, "add", "--all")
	git(t, "-C", dir, "commit", "--allow-empty", "--message", "step")
}

func differing(t *testing.T, revision string, paths ...string) (found []string) {
	t.Helper()
	base, err := Since(revision, paths)
	require.NoError(t, err)
	for _, path := range paths {
		if base.Differs(path) {
			found = append(found, path)
		}
	}
	return found
}

func TestWhatDiffers(t *testing.T) {
	for _, objectFormat := range []string{"sha1", "sha256"} {
		const odd = "-é \"a\"\t\n.py"
		enterRepository(t, objectFormat, "same.py", odd, "crlf.py", "edited.py", "hidden.py", "old.py")
		require.NoError(t, os.Symlink("same.py", "link.py"))
		commit(t, ".")
		write(t, "crlf.py", "x = 1\r\n")
		write(t, "edited.py", "x = 2\n")
		git(t, "update-index", "--assume-unchanged", "hidden.py")
		write(t, "hidden.py", "x = 2\n")
		git(t, "mv", "old.py", "renamed.py")
		write(t, "untracked.py", "x = 1\n")

		want := []string{"edited.py", "hidden.py", "renamed.py", "untracked.py", "link.py", "missing.py"}
		assert.Equal(t, want, differing(t, "HEAD", append([]string{"same.py", odd, "crlf.py"}, want...)...))
	}
}

func TestFromASubfolderAndFromOutside(t *testing.T) {
	enterRepository(t, "sha1", "a.py", "src/a.py", "src/b.py")
	write(t, "src/a.py", "x = 2\n")
	commit(t, ".")
	top, err := os.Getwd()
	require.NoError(t, err)
	t.Chdir("src")
	assert.Equal(t, []string{"a.py"}, differing(t, "HEAD~", "a.py", "b.py", "../a.py"))
	t.Chdir(t.TempDir())
	assert.Equal(t, []string{top + "/src/a.py"}, differing(t, "HEAD~", top+"/src/a.py", top+"/a.py"))
}

func TestSubmodules(t *testing.T) {
	enterRepository(t, "sha1")
	git(t, "init", "lib")
	write(t, "lib/a.py", "x = 1\n")
	write(t, "lib/b.py", "x = 1\n")
	commit(t, "lib")
	commit(t, ".")
	write(t, "lib/b.py", "x = 2\n")
	commit(t, "lib")
	base, err := Since("HEAD", []string{"."})
	require.NoError(t, err)
	assert.False(t, base.Differs("lib/a.py"))
	assert.True(t, base.Differs("lib/b.py"))
}

func TestBadRevisions(t *testing.T) {
	enterRepository(t, "sha1", "a.py")
	for revision, want := range map[string]string{"": "not a git revision", "--output=x": "not a git revision", "nowhere": `"nowhere": git: `} {
		_, err := Since(revision, []string{"."})
		require.ErrorContains(t, err, want)
	}
}

func TestTheRepositorysConfigRunsNothing(t *testing.T) {
	enterRepository(t, "sha1", "a.py")
	write(t, ".gitattributes", "*.py filter=mark diff=mark\n")
	write(t, "a.py", "x = 2\n")
	for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.mark.textconv", "filter.mark.clean"} {
		git(t, "config", key, "touch ran; true")
	}
	assert.Equal(t, []string{"a.py"}, differing(t, "HEAD", "a.py"))
	assert.NoFileExists(t, "ran")
	git(t, "diff")
	assert.FileExists(t, "ran", "the config does make git diff run its programs")
}

func TestACommittedBareRepositoryIsNotBelieved(t *testing.T) {
	enterRepository(t, "sha1", "a.py")
	git(t, "clone", "--bare", ".", "src")
	write(t, "src/a.py", "x = 1\n")
	assert.Equal(t, []string{"src/a.py"}, differing(t, "HEAD", "src/a.py"))
}

func TestAMovedFolderPairsByName(t *testing.T) {
	var before, after []string
	for i := range 2 * mostSharing {
		before, after = append(before, fmt.Sprintf("old/%d.py", i)), append(after, fmt.Sprintf("new/%d.py", i))
	}
	enterRepository(t, "sha256", before...)
	require.NoError(t, os.Rename("old", "new"))
	write(t, "other.py", "y = 2\n")
	base, err := Since("HEAD", []string{"."})
	require.NoError(t, err)
	defer base.Close()
	base.Prepare(append(after, "other.py"), 100)
	for i, path := range after {
		from, content, err := base.Earlier(path, 100)
		require.NoError(t, err)
		assert.Equal(t, []string{safefile.Resolve(before[i]), "x = 1\n"}, []string{from, content})
	}
	from, _, err := base.Earlier("other.py", 100)
	require.NoError(t, err)
	assert.Empty(t, from)
}

func TestEarlierRunsNoFilterAndOutlivesAFailure(t *testing.T) {
	enterRepository(t, "sha1", "a.py", "a.txt")
	write(t, ".gitattributes", "*.py filter=mark\n")
	git(t, "config", "filter.mark.smudge", "touch ran; true")
	require.NoError(t, os.Symlink("a.txt", "link.py"))
	base, err := Since("HEAD", []string{"."})
	require.NoError(t, err)
	defer base.Close()
	_, _, err = base.Earlier("a.py", 1)
	require.ErrorContains(t, err, "larger than the limit")
	for path, want := range map[string]string{"a.py": "x = 1\n", "link.py": ""} {
		_, content, err := base.Earlier(path, 100)
		require.NoError(t, err)
		assert.Equal(t, want, content)
	}
	assert.NoFileExists(t, "ran")
}

func TestEarlierSizesAreKnownBeforeTheTexts(t *testing.T) {
	enterRepository(t, "sha1", "edited.py", "old.py")
	write(t, "large.py", strings.Repeat("x = 1\n", 20))
	commit(t, ".")
	require.NoError(t, os.Rename("old.py", "moved.py"))
	for _, path := range []string{"edited.py", "large.py", "new.py"} {
		write(t, path, "y\n")
	}
	base, err := Since("HEAD", []string{"."})
	require.NoError(t, err)
	defer base.Close()
	sizes := map[string]int{"edited.py": 6, "moved.py": 6, "large.py": 0, "new.py": 0}
	base.Prepare(slices.Sorted(maps.Keys(sizes)), 100)
	for path, want := range sizes {
		assert.Equal(t, want, base.EarlierSize(path), path)
	}
}

func TestPastTheLinesThatAreHeldOnlyACopyIsARename(t *testing.T) {
	const content = "a = 1\nb = 2\nc = 3\n"
	for indexed, pairsWhenEdited := range map[int]bool{0: true, mostIndexed: false} {
		lost := &lostFiles{seed: maphash.MakeSeed(), holders: map[uint64][]holder{}, copies: map[uint64][]int{}, indexed: indexed}
		lost.add("old.py", content)
		assert.Len(t, lost.likeliest("new.py", content), 1)
		assert.Equal(t, pairsWhenEdited, len(lost.likeliest("new.py", content+"d = 4\n")) == 1)
	}
}
