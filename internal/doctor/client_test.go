package doctor_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"time"
)

// A client stands in for a desktop AI client. It shares no code with the
// doctor, so that the doctor's own idea of a launch cannot prove its fixes.
type client struct {
	id, config string
	home, dir  string
	path       []string
	limit      time.Duration
}

// entry is a server as a config has it.
type entry struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
}

func command(program string, args ...string) entry { return entry{Command: program, Args: args} }

func (e entry) with(name, value string) entry {
	env := map[string]string{name: value}
	maps.Copy(env, e.Env)
	e.Env = env
	return e
}

// entry reads the config as strict JSON.
func (c *client) entry(name string) (entry, error) {
	text, err := os.ReadFile(c.config)
	if err != nil {
		return entry{}, err
	}
	var config struct{ McpServers map[string]entry }
	if err := json.Unmarshal(text, &config); err != nil {
		return entry{}, err
	}
	if e := config.McpServers[name]; e.Command != "" {
		return e, nil
	}
	return entry{}, fmt.Errorf("%s has no command for %s", c.config, name)
}

// connect starts a server with no shell, shakes hands and lists its tools.
// Like the strictest clients, it gives up on a line that is not JSON.
func (c *client) connect(name string) error {
	e, err := c.entry(name)
	if err != nil {
		return err
	}
	cmd, err := c.command(e)
	if err != nil {
		return err
	}
	cmd.WaitDelay = time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return err
	}
	answer, closed := make(chan error, 1), make(chan struct{})
	go func() {
		answer <- handshake(stdin, bufio.NewReader(stdout))
		_, _ = io.Copy(io.Discard, stdout)
		close(closed)
	}()
	select {
	case err = <-answer:
		stdin.Close()
		select {
		case <-closed: // a proxy finishes its trace before it exits
		case <-time.After(5 * time.Second):
		}
	case <-time.After(cmp.Or(c.limit, time.Minute)):
		err = errors.New("the handshake timed out")
	}
	end(cmd)
	_ = cmd.Wait()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, &stderr)
	}
	return nil
}

func handshake(server io.Writer, replies *bufio.Reader) error {
	const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`
	ask := func(id int, method, params string) error {
		fmt.Fprintf(server, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		for {
			line, err := replies.ReadBytes('\n')
			if err != nil {
				return fmt.Errorf("no answer to %s: %w", method, err)
			}
			var reply struct {
				Method string
				Result json.RawMessage
			}
			switch err := json.Unmarshal(line, &reply); {
			case err != nil, reply.Method == "" && reply.Result == nil:
				return fmt.Errorf("the answer to %s is %q", method, line)
			case reply.Method == "":
				return nil
			}
		}
	}
	if err := ask(1, "initialize", hello); err != nil {
		return err
	}
	fmt.Fprintln(server, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return ask(2, "tools/list", "{}")
}
