package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/agent"
)

// process is a daemon or a client.
type process struct {
	cmd    *exec.Cmd
	output bytes.Buffer
	ended  chan struct{}
}

func spawn(cmd *exec.Cmd, env ...string) (*process, error) {
	p := &process{cmd: cmd, ended: make(chan struct{})}
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &p.output
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // kill looks at how it ended
		close(p.ended)
	}()
	return p, nil
}

// kill ends a process at once, and reports whether it was still running. One that had failed by itself is an error.
func (p *process) kill() (struck bool, err error) {
	struck = p.cmd.Process.Kill() == nil
	<-p.ended
	// Windows gives a killed process the status 1, and so does a failure, but that says why.
	if code := p.cmd.ProcessState.ExitCode(); code != -1 && (code != 1 || p.output.Len() > 0) {
		return false, fmt.Errorf("%s ended by itself with status %d:\n%s", filepath.Base(p.cmd.Path), code, &p.output)
	}
	return struck, nil
}

func (r *round) startDaemon(crashPoint string) (err error) {
	r.daemon, err = spawn(exec.Command(r.kit.daemon, "serve"), "REPRISE_HOME="+r.home(), "REPRISE_CRASH="+crashPoint)
	return err
}

func (r *round) stopDaemon() (err error) {
	if r.daemon != nil {
		_, err = r.daemon.kill()
		r.daemon = nil
	}
	return err
}

var crashPoints = []string{"before-commit", "after-commit", "after-send", "after-receipt", "after-settling"}

// crashSites are the writes, by operation and number, in which the daemon is made to die.
var crashSites = []struct {
	operation string
	write     int
}{
	{api.SetTrack.Name, 1}, {api.SetDeviceParameters.Name, 1}, {api.Press.Name, 1}, {api.SelectInstrumentComparison.Name, 1},
	{api.AdoptInstrumentComparison.Name, 1}, {api.PrepareInstrumentComparison.Name, 1}, {api.PrepareInstrumentComparison.Name, 2},
	{api.CaptureLiveAudio.Name, 1}, {api.CaptureLiveAudio.Name, 2}, {api.CaptureLiveAudio.Name, 3}, {api.MatchComparisonLevels.Name, 3},
	{api.AddComparisonCandidates.Name, 1}, {api.AddComparisonCandidates.Name, 2}, {api.KeepCandidate.Name, 1}, {api.KeepCandidate.Name, 2},
	{api.RevertOperation.Name, 1}, {api.RecoverWork.Name, 1},
}

// troubleDaemon kills the daemon at a random time, has the next one die at a crash point, and so on.
func (r *round) troubleDaemon(ctx context.Context, chance *rand.Rand) error {
	favour := filepath.Join(r.dir, agent.FavourFile)
	if err := os.WriteFile(favour, []byte(r.favoured), 0o600); err != nil {
		return err
	}
	for r.letWork(ctx, chance, 3*r.gap) {
		site := crashSites[chance.IntN(len(crashSites))]
		point := fmt.Sprintf("%s:%s:%d", crashPoints[chance.IntN(len(crashPoints))], site.operation, site.write)
		if err := errors.Join(r.replaceDaemon(point), os.WriteFile(favour, []byte(site.operation), 0o600)); err != nil {
			return err
		}
		select {
		case <-r.daemon.ended:
			time.Sleep(time.Duration(chance.Int64N(int64(r.gap / 4))))
		case <-time.After(3 * r.gap):
		case <-ctx.Done():
		}
		if err := errors.Join(r.replaceDaemon(""), os.WriteFile(favour, []byte(r.favoured), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// replaceDaemon counts how the daemon died: by this kill, or before it at its crash point.
func (r *round) replaceDaemon(crashPoint string) error {
	struck, err := r.daemon.kill()
	if err != nil {
		return err
	}
	if struck {
		r.count(daemonKill)
	} else {
		r.count(daemonCrash)
	}
	return r.startDaemon(crashPoint)
}

// troubleClient keeps a client in one seat, and kills it now and then.
func (r *round) troubleClient(ctx context.Context, chance *rand.Rand, seat int) error {
	brief := agent.Brief{Dir: r.dir, Home: r.home(), Socket: seat == 0, OSCPort: r.oscPort}
	for life := 1; ctx.Err() == nil; life++ {
		brief.After, brief.Name, brief.Seed = brief.Name, fmt.Sprintf("%c%d", 'a'+seat, life), chance.Uint64()
		text, err := json.Marshal(brief)
		if err != nil {
			return err
		}
		client, err := spawn(exec.Command(r.client), briefVariable+"="+string(text))
		if err != nil {
			return err
		}
		fault := r.letWork(ctx, chance, 10*r.gap)
		struck, err := client.kill()
		if err != nil {
			return err
		}
		if fault && struck {
			r.count(clientKill)
		}
	}
	return nil
}

// freePort finds a UDP port below those that the system hands out, so that nothing else is given it while the daemon is down.
func freePort() (int, error) {
	const first, count = 20_000, 10_000
	var err error
	for range 100 {
		address := &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: first + rand.IntN(count)}
		var conn *net.UDPConn
		if conn, err = net.ListenUDP("udp", address); err == nil {
			return address.Port, conn.Close()
		}
	}
	return 0, fmt.Errorf("find a port for OSC: %w", err)
}
