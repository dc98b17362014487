package als

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// fullSong gives the small song what makes up most of a real Set: parameters with all their elements, and played notes.
func fullSong(b *testing.B) string {
	random := rand.New(rand.NewPCG(1, 2))
	parts := strings.Fields("Osc Filter Lfo Envelope Attack Decay Release Amount Rate Shape Level Pitch Velocity Key Time Mode")
	var devices, notes strings.Builder
	for device := range 6 {
		fmt.Fprintf(&devices, "<Operator Id=\"%d\">", device)
		for n := range 80 {
			name, target := parts[random.IntN(16)]+parts[random.IntN(16)]+parts[random.IntN(16)], 20000+200*device+2*n
			devices.WriteString(strings.ReplaceAll(fmt.Sprintf(`
<%s>
	<LomId Value="0" />
	<Manual Value="%.10g" />
	<MidiControllerRange>
		<Min Value="0" />
		<Max Value="%d" />
	</MidiControllerRange>
	<AutomationTarget Id="%d">
		<LockEnvelope Value="0" />
	</AutomationTarget>
	<ModulationTarget Id="%d">
		<LockEnvelope Value="0" />
	</ModulationTarget>
</%[1]s>`, name, random.Float32(), 1+random.IntN(127), target, target+1), "\n", "\n\t\t\t\t\t\t\t\t"))
		}
		devices.WriteString("</Operator>")
	}
	for n := range 300 {
		fmt.Fprintf(&notes, "\n%s<MidiNoteEvent Time=\"%g\" Duration=\"%.17g\" Velocity=\"%d\" OffVelocity=\"64\" NoteId=\"%d\" />",
			strings.Repeat("\t", 14), float64(n)/4, random.Float64(), 1+random.IntN(127), n+3)
	}
	text := strings.Replace(song(b), "<AutoFilter ", devices.String()+"<AutoFilter ", 1)
	return strings.Replace(text, "<MidiNoteEvent ", notes.String()+"<MidiNoteEvent ", 1)
}

// largeSet repeats the tracks of a Set, with other numbers, until it has so many bytes.
func largeSet(text string, size int) string {
	head, rest, _ := strings.Cut(text, "<Tracks>")
	tracks, tail, _ := strings.Cut(rest, "<ReturnTrack ")
	var set strings.Builder
	set.WriteString(head + "<Tracks>")
	for n := 1; set.Len() < size; n++ {
		set.WriteString(strings.NewReplacer(
			`Track Id="`, fmt.Sprintf(`Track Id="%d0`, n), `Duration="`, fmt.Sprintf(`Duration="%d`, n),
			`Manual Value="0.`, fmt.Sprintf(`Manual Value="0.%d`, n),
		).Replace(tracks))
	}
	return set.String() + "<ReturnTrack " + tail
}

// BenchmarkReadBesideGunzip reads a Set of 13 MB and one of ten times that. REPRISE_BENCH_SET names a real Set to grow them from.
func BenchmarkReadBesideGunzip(b *testing.B) {
	seed := fullSong(b)
	if path := os.Getenv("REPRISE_BENCH_SET"); path != "" {
		packed, err := os.ReadFile(path)
		require.NoError(b, err)
		text, failure := unpack(packed)
		require.Nil(b, failure)
		seed = string(text)
	}
	for _, megabytes := range []int{13, 130} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			text := largeSet(seed, megabytes*1e6)
			packed, size := []byte(pack(b, text)), len(text)
			gunzip, reading, memory := time.Hour, time.Hour, 0
			for b.Loop() {
				runtime.GC()
				began := time.Now()
				stream, err := gzip.NewReader(bytes.NewReader(packed))
				require.NoError(b, err)
				_, err = readSized(stream, size)
				require.NoError(b, err)
				gunzip = min(gunzip, time.Since(began))
				runtime.GC()
				memory = allocated(func() {
					began = time.Now()
					_, err = Read(packed)
					reading = min(reading, time.Since(began))
				})
				require.NoError(b, err)
			}
			b.ReportMetric(float64(reading.Milliseconds()), "read-ms")
			b.ReportMetric(float64(reading)/float64(gunzip), "read/gunzip")
			b.ReportMetric(float64(memory)/float64(size), "memory/size")
		})
	}
}
