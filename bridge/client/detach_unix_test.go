//go:build unix

package client_test

import (
	"io"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestTheDaemonSharesNoPipeOrSessionWithItsClient(t *testing.T) {
	c, _ := newClient(t)
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer reader.Close()
	inherited, err := syscall.Dup(int(writer.Fd())) // unlike Go's own descriptors, this survives exec
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	address, err := c.Address(t.Context())
	require.NoError(t, err)
	require.NoError(t, syscall.Close(inherited))

	require.NoError(t, reader.SetReadDeadline(time.Now().Add(20*time.Second)))
	_, err = reader.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)
	leader, err := unix.Getsid(address.PID)
	require.NoError(t, err)
	require.Equal(t, address.PID, leader)
}
