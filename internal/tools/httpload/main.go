// Command httpload starts `astgate serve` on loopback and measures /v1/check beside /healthz.
// It talks to no other server. It fails on a wrong answer, on growth in memory, or if /v1/check
// has less than a third of the rate of /healthz.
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
	for range rounds {
		health.send(ctx, client, clients, requests/rounds)
		check.send(ctx, client, clients, requests/rounds)
	}
	return judge(health, check, clients, before, residentMiB(server.Process.Pid))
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

func judge(health, check *load, clients int, before, after float64) error {
	// The collector's timing moves the figure by a few MiB. A leak of 100 bytes a request exceeds that.
	const noiseMiB = 8
	fmt.Printf("%d clients on loopback, 30-line snippets, every rule\n\n", clients)
	fmt.Println("| route | requests | a second | 99th percentile | errors |\n| --- | --- | --- | --- | --- |")
	fmt.Println("| `/healthz` |", health)
	fmt.Println("| `/v1/check` |", check)
	share := check.rate() / health.rate()
	fmt.Printf("\n/v1/check has %.2f of the rate of /healthz. Resident memory: %.1f MiB once warm, %.1f MiB at the end.\n", share, before, after)
	switch {
	case len(health.faults)+len(check.faults) > 0:
		return append(health.faults, check.faults...)[0]
	case before == 0 || after == 0:
		return errors.New("ps did not give the server's memory")
	case after > before+noiseMiB:
		return errors.New("the server's memory grew")
	case share < 1.0/3:
		return errors.New("/v1/check has less than a third of the rate of /healthz")
	}
	return nil
}
