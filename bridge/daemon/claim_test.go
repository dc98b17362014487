package daemon

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func ready(t *testing.T, home string) (*Owner, net.Listener, Address) {
	owner, err := Claim(t.Context(), home)
	require.NoError(t, err)
	listener, err := owner.Listen(":0")
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = listener.Close(), owner.Release() })
	address, err := owner.Announce(listener.Addr(), "test")
	require.NoError(t, err)
	return owner, listener, address
}

func TestAHomeHasOneOwner(t *testing.T) {
	home := t.TempDir()
	owner, _, address := ready(t, home)
	require.Empty(t, address.NetworkURLs, "no host means loopback")
	_, err := Claim(t.Context(), home)
	require.ErrorContains(t, err, address.URL)
	written, err := ReadAddress(home)
	require.NoError(t, err)
	require.Equal(t, address, written)
	claimed, err := Claimed(home)
	require.NoError(t, err)
	require.True(t, claimed)

	require.NoError(t, owner.Release())
	claimed, err = Claimed(home)
	require.NoError(t, err)
	require.False(t, claimed)
	require.NoFileExists(t, filepath.Join(home, addressFile))
}

func TestTheTokenAndAFreePortOutliveARestart(t *testing.T) {
	home := t.TempDir()
	owner, listener, first := ready(t, home)
	require.NoError(t, listener.Close())
	require.NoError(t, owner.Release())
	owner, _, second := ready(t, home)
	require.Equal(t, first, second)

	require.NoError(t, owner.Release()) // its listener stays, as a stranger on that port
	_, _, third := ready(t, home)
	require.Equal(t, first.Token, third.Token)
	require.NotEqual(t, first.URL, third.URL)
}

func TestTheTokenIsStrongAndPrivate(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, accessFile), []byte(`{"token": ""}`), 0o644))
	_, _, address := ready(t, home)
	require.Len(t, address.Token, 26)
	for _, name := range []string{accessFile, addressFile} {
		info, err := os.Stat(filepath.Join(home, name))
		require.NoError(t, err)
		require.True(t, runtime.GOOS == "windows" || info.Mode().Perm() == 0o600)
	}
}

func TestADaemonOpenToTheNetworkIsStillCalledOverLoopback(t *testing.T) {
	owner, _, _ := ready(t, t.TempDir())
	address, err := owner.Announce(&net.TCPAddr{IP: net.IPv6unspecified, Port: 7}, "test")
	require.NoError(t, err)
	require.Equal(t, "http://127.0.0.1:7", address.URL)
	require.NotContains(t, address.NetworkURLs, address.URL)
}
