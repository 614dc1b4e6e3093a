package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// repository makes a folder of files, with no environment active.
func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("CONDA_PREFIX", "")
	dir := t.TempDir()
	files[".git/HEAD"] = ""
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return dir
}

func TestEveryManifestIsRead(t *testing.T) {
	for name, text := range map[string]string{
		"pyproject.toml":       "[project]\ndependencies = ['A_b>=1']\n[dependency-groups]\ndev = ['c[x]', {include-group = 'e'}]",
		"requirements-dev.txt": "\ufeff# pinned\r\n\r\na.b==1 # why\r\n--index-url https://example.com\r\n./local\r\n-e git+https://example.com/c.git#egg=C\r\n",
		"requirements/ci.in":   "a-b\nc ; python_version > '3'",
		"Pipfile":              "[packages]\na_b = '*'\n[dev-packages]\nc = {version = '*'}",
		"setup.py":             "base = ['a-b']\nsetup(name='x', install_requires=base, extras_require={'dev': base + ['c']})",
		"setup.cfg":            "[metadata]\nname = x\n[options]\ninstall_requires =\n  a-b\n[options.extras_require]\ndev = c",
		"environment.yml":      "channels:\n  - conda-forge\ndependencies:\n  - python=3.12\n  - conda-forge::a-b=1\n  - pip:\n    - c\n",
	} {
		declared, err := Declared(repository(t, map[string]string{name: text}))
		require.NoError(t, err, name)
		assert.Equal(t, []string{"a-b", "c"}, declared, name)
	}
}

func TestADamagedManifestIsNamedAndHidesNoOther(t *testing.T) {
	declared, err := Declared(repository(t, map[string]string{"pyproject.toml": "[project]\ndependencies = [", "requirements.txt": "rich"}))
	require.ErrorContains(t, err, "pyproject.toml:2")
	assert.Equal(t, []string{"rich"}, declared)
}

func TestImportNamesComeFromTheTableThenTheInstalledFilesThenTheName(t *testing.T) {
	site := repository(t, map[string]string{"acme_tools-1.0.dist-info/RECORD": "acme/__init__.py,,\n../../bin/acme.py,,\nacme_tools-1.0.dist-info/RECORD,,\n"})
	assert.Equal(t, []string{"PIL", "acme", "ledger_kit"}, ModulesOf([]string{"pillow", "acme-tools", "ledger-kit", "types-acme", "argparse"}, []string{site}))
}

func TestFindTakesTheNearestProjectAndTheFirstEnvironment(t *testing.T) {
	dir := repository(t, map[string]string{
		"api/pyproject.toml": "", "api/src/shop/__init__.py": "",
		".venv/pyvenv.cfg": "version = 3.12.4\n", ".venv/lib/python3.11/site-packages/a.py": "", ".venv/lib/python3.12/site-packages/a.py": "",
		"active/Lib/site-packages/a.py": "", "conda/lib/python3.13/site-packages/a.py": "",
	})
	in := func(path string) string { return filepath.Join(dir, path) }
	t.Setenv("CONDA_PREFIX", in("conda"))
	assert.Equal(t, Found{
		Root: in("api"), ImportRoots: []string{in("api"), in("api/src")},
		Environment: in(".venv"), SitePackages: []string{in(".venv/lib/python3.12/site-packages")},
	}, Find(in("api/src/shop")))

	t.Setenv("VIRTUAL_ENV", in("active"))
	assert.Equal(t, in("active"), Find(dir).Environment)

	t.Setenv("VIRTUAL_ENV", in("gone"))
	require.NoError(t, os.RemoveAll(in(".venv")))
	assert.Equal(t, in("conda"), Find(dir).Environment)
}

func TestWhatIsOwnOrDeclaredDependsOnTheFileThatAsks(t *testing.T) {
	dir := repository(t, map[string]string{
		"shop/__init__.py": "", "shop/cart.py": "", "shop/api/views.py": "", "scripts/helper.py": "", "notes/a.txt": "",
		"worker/requirements.txt": "ledgerkit", "worker/jobs/send.py": "",
	})
	t.Chdir(dir)
	code := Open([]string{"."}, nil)
	assert.True(t, code.From("").Owns("shop"))
	assert.True(t, code.From("scripts/new.py").Owns("helper"))
	assert.False(t, code.From("").Owns("helper"))
	assert.False(t, code.From("").Owns("notes"))
	assert.False(t, code.From("shop/api/views.py").Owns("cart"))
	assert.True(t, code.From("worker/jobs/send.py").DeclaresModule("ledgerkit.client"))
	assert.True(t, code.From("worker/jobs/send.py").Declares("LedgerKit"))
	assert.False(t, code.From("shop/cart.py").Declares("ledgerkit"))
	assert.False(t, Open(nil, nil).From("").Owns("shop"))
}
