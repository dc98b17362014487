// Package wavtest makes WAV files for tests.
package wavtest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Rate is the sample rate of every file.
const Rate = 8000

// Of returns a mono 16-bit WAV of so many frames of silence, and then so many that count up from 1.
func Of(silent, counted int) []byte {
	le, size := binary.LittleEndian, uint32(2*(silent+counted))
	file := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	file = append(le.AppendUint32(le.AppendUint32(file, Rate), 2*Rate), "\x02\x00\x10\x00data"...)
	file = append(le.AppendUint32(file, size), make([]byte, 2*silent)...)
	for n := range counted {
		file = le.AppendUint16(file, uint16(n+1))
	}
	return file
}

// File writes a file, and returns its path.
func File(t *testing.T, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}
