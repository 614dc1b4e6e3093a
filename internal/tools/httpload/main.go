// Command httpload starts `astgate serve` on loopback and measures /v1/check beside /healthz.
// It talks to no other server. It fails on a wrong answer or on growth in memory.
//
//	httpload [-requests N] [-clients N] ASTGATE
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// rounds take turns between the routes, so that a disturbance of the machine meets both.
const rounds = 10

func main() {
	requests := flag.Int("requests", 100_000, "requests for each route")
	clients := flag.Int("clients", 16, "clients at once, each on its own connection")
	flag.Parse()
	if flag.NArg() != 1 || *clients < 1 || *requests < rounds {
		fmt.Fprintln(os.Stderr, "usage: httpload [-requests N] [-clients N] ASTGATE")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *requests, *clients); err != nil {
		fmt.Fprintln(os.Stderr, "httpload:", err)
		os.Exit(1)
	}
}

func run(binary string, requests, clients int) error {
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	defer stop()
	server, url, err := startServer(ctx, binary)
	if err != nil {
		return err
	}
	defer func() {
		stop()
		_ = server.Wait() // it was killed
	}()
	health, check := &load{calls: healthCalls(url)}, &load{calls: checkCalls(url)}
	client := newClient(clients)
	// The heap reaches its working size only after some collections.
	(&load{calls: check.calls}).send(ctx, client, clients, 20_000)
	before := residentMiB(server.Process.Pid)
	var alone []*load
	for i := range check.calls {
		alone = append(alone, &load{calls: check.calls[i : i+1]})
	}
	for range rounds {
		health.send(ctx, client, clients, requests/rounds)
		check.send(ctx, client, clients, requests/rounds)
		for _, one := range alone {
			one.send(ctx, client, clients, max(1, requests/rounds/len(alone)))
		}
	}
	return judge(health, check, alone, clients, before, residentMiB(server.Process.Pid))
}

func startServer(ctx context.Context, binary string) (server *exec.Cmd, url string, err error) {
	server = exec.CommandContext(ctx, binary, "serve", "--isolated", "--listen", "127.0.0.1:0")
	server.Env, server.Stderr = append(os.Environ(), "ASTGATE_TOKEN="), os.Stderr
	stdout, err := server.StdoutPipe()
	if err != nil {
		return nil, "", err
	}
	if err := server.Start(); err != nil {
		return nil, "", err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, port, found := strings.Cut(strings.TrimSpace(line), "http://127.0.0.1:")
	if _, err := strconv.Atoi(port); !found || err != nil {
		return nil, "", fmt.Errorf("the server did not print its address, but %q", line)
	}
	return server, "http://127.0.0.1:" + port, nil
}

// residentMiB is 0 where ps cannot tell.
func residentMiB(pid int) float64 {
	output, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kib, _ := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return kib / 1024
}

func judge(health, check *load, alone []*load, clients int, before, after float64) error {
	// The collector's timing moves the figure by a few MiB. A leak of 100 bytes a request exceeds that.
	const noiseMiB = 8
	fmt.Printf("%d clients on loopback, 30-line snippets, every rule\n\n", clients)
	fmt.Println("| route | requests | a second | 99th percentile | errors | of /healthz's rate |\n| --- | --- | --- | --- | --- | --- |")
	var faults []error
	row := func(name string, l *load) {
		fmt.Printf("| %s | %s %.2f |\n", name, l, l.rate()/health.rate())
		faults = append(faults, l.faults...)
	}
	row("`/healthz`", health)
	row("`/v1/check`, the snippets in turn", check)
	for _, one := range alone {
		row("`/v1/check`, "+one.calls[0].name, one)
	}
	fmt.Printf("\nResident memory: %.1f MiB once warm, %.1f MiB at the end.\n", before, after)
	switch {
	case len(faults) > 0:
		return faults[0]
	case before == 0 || after == 0:
		return errors.New("ps did not give the server's memory")
	case after > before+noiseMiB:
		return errors.New("the server's memory grew")
	}
	return nil
}
