package changed

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// repository runs git in one working tree. It is safe for concurrent use.
type repository struct {
	top string

	mu sync.Mutex
	// reader is a `git cat-file --batch`, started when the first blob is wanted.
	reader   *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (r *repository) git(args ...string) *exec.Cmd {
	git := exec.Command("git", append([]string{"--no-replace-objects", "-c", "core.fsmonitor=false"}, args...)...)
	git.Dir = r.top
	// A hook's GIT_DIR would stand in for every repository. With no protocol allowed, a partial
	// clone cannot fetch what it lacks, by a program that its config names.
	git.Env = append(slices.DeleteFunc(git.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}), "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1")
	return git
}

// listTree lists nothing for the HEAD of a branch that has no commit yet, as before a project's first.
func (r *repository) listTree(revision string) (string, error) {
	listing, err := r.output("ls-tree", "-r", "-z", "--full-tree", revision)
	if err != nil && revision == "HEAD" && r.git("symbolic-ref", "--quiet", "HEAD").Run() == nil &&
		r.git("rev-parse", "--quiet", "--verify", "HEAD").Run() != nil {
		return "", nil
	}
	return listing, err
}

func (r *repository) output(args ...string) (string, error) {
	listing, err := r.git(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New("git: " + strings.Join(strings.Fields(strings.TrimPrefix(string(exit.Stderr), "fatal: ")), " "))
	}
	return string(listing), err
}

// sizes leaves out the blobs that the clone lacks. Reading one of those gives the reason.
func (r *repository) sizes(objects []string) map[string]int {
	git := r.git("cat-file", "--batch-check")
	git.Stdin = strings.NewReader(strings.Join(objects, "\n") + "\n")
	listing, _ := git.Output()
	sizes := map[string]int{}
	for line := range strings.Lines(string(listing)) {
		if object, size, found := strings.Cut(strings.TrimSpace(line), " blob "); found {
			sizes[object], _ = strconv.Atoi(size)
		}
	}
	return sizes
}

// read gives a blob as it is stored, with no filter applied.
func (r *repository) read(object string, limit int) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	content, err := r.ask(object, limit)
	if err != nil {
		r.stopReader() // it may be in the middle of an answer
	}
	return content, err
}

func (r *repository) ask(object string, limit int) (string, error) {
	if err := r.startReader(); err != nil {
		return "", err
	}
	_, _ = fmt.Fprintln(r.requests, object) // if this fails, no answer comes
	header, _ := r.answers.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, object+" blob %d\n", &size); err != nil {
		return "", errors.New("the clone lacks its content")
	}
	if size > limit {
		return "", fmt.Errorf("it is larger than the limit of %d bytes", limit)
	}
	content := make([]byte, size+len("\n"))
	_, err := io.ReadFull(r.answers, content)
	return string(content[:size]), err
}

func (r *repository) startReader() error {
	if r.reader != nil {
		return nil
	}
	reader := r.git("cat-file", "--batch")
	requests, inErr := reader.StdinPipe()
	answers, outErr := reader.StdoutPipe()
	if err := cmp.Or(inErr, outErr, reader.Start()); err != nil {
		return err
	}
	r.reader, r.requests, r.answers = reader, requests, bufio.NewReader(answers)
	return nil
}

func (r *repository) stopReader() {
	if r.reader != nil {
		_ = r.reader.Process.Kill() // it only reads, and may have ended
		_ = r.reader.Wait()
		r.reader = nil
	}
}

func (r *repository) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopReader()
}
