package link

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hypebeast/go-osc/osc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reprise-live/reprise/live/fault"
)

const secret = "0123456789abcdef0123456789abcdef"

func packet(t testing.TB, address string, arguments ...any) []byte {
	data, err := osc.NewMessage(address, arguments...).MarshalBinary()
	require.NoError(t, err)
	return data
}

func FuzzFrames(f *testing.F) {
	f.Add(packet(f, "/reprise/reply", secret, "id", "ping", int32(0), int32(1), checksum("{}"), "{}"))
	f.Add(packet(f, "/reprise/reply", secret, "id", "track", int32(7), int32(1<<30), "sum", "text"))
	f.Add(packet(f, "/reprise/note", secret, int32(1), "lease", "null"))
	f.Add([]byte("#bundle\x00\xff\xff\xff\xff"))
	f.Add([]byte("/["))
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, ok := parseFrame(data, secret)
		if !ok {
			return
		}
		require.Contains(t, string(data), secret)
		if frame.note {
			return
		}
		if text, whole := new(assembly).add(frame); whole {
			require.Equal(t, frame.checksum, checksum(text))
		}
	})
}

func TestFrameWithoutTheSecretIsDropped(t *testing.T) {
	_, ok := parseFrame(packet(t, "/reprise/note", "guess", int32(1), "lease", "null"), secret)
	assert.False(t, ok)
}

func TestNoRequestDatagramExceedsTheLimit(t *testing.T) {
	packets, err := askPackets(secret, strings.Repeat("i", 24), "outline", strings.Repeat("é", partBytes*maxRequestParts/2))
	require.NoError(t, err)
	for _, each := range packets {
		assert.LessOrEqual(t, len(each), maxDatagram)
	}
	_, err = askPackets(secret, "id", "write", strings.Repeat("x", partBytes*maxRequestParts+1))
	assert.True(t, fault.Is(err, fault.LimitExceeded))
}

func TestPartsInAnyOrderAndNumberGiveTheReplyOrNothing(t *testing.T) {
	parts := rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,8}`), 1, 40)
	for seed := range 200 {
		texts := parts.Example(seed)
		chance := rand.New(rand.NewPCG(uint64(seed), 0))
		want, spoilt := strings.Join(texts, ""), seed%2 == 1
		var reply assembly
		for {
			i := chance.IntN(len(texts))
			part := frame{index: i, count: len(texts), checksum: checksum(want), contents: texts[i]}
			if spoilt {
				part.contents, spoilt = "!", false
			}
			if got, whole := reply.add(part); whole {
				require.Equal(t, want, got)
				break
			}
		}
	}
}
