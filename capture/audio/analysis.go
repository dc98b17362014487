package audio

import "math"

// Decibels is a level relative to full scale, or a gain.
type Decibels float64

// LUFS is a loudness by ITU-R BS.1770.
type LUFS float64

// LU is a difference in loudness.
type LU float64

// Analysis holds the figures for one window. A nil figure cannot be measured: the window is too
// short for it, or too quiet.
type Analysis struct {
	// Window is what was measured. It is shorter than asked only if the file shrank meanwhile.
	Window Window
	// Changed says that the file changed between its opening and the end of the analysis.
	Changed bool
	// Silent says that no sample differs from zero.
	Silent bool

	// Integrated needs 400 ms above the gate at -70 LUFS.
	Integrated *LUFS
	// MaxMomentary and MaxShortTerm are the loudest 400 ms and 3 s.
	MaxMomentary, MaxShortTerm *LUFS
	// Range needs 3 s above the gate.
	Range *LU

	SamplePeak, TruePeak *Decibels
	// RMS is unweighted and averaged over channels: a full-scale sine reads -3.01.
	RMS *Decibels
	// ClippedSamples are at or beyond full scale. ClippedRuns counts each three or more in a row.
	ClippedSamples, ClippedRuns int64
	// InvalidSamples are NaN, infinite or beyond a 32-bit float. They are measured as silence.
	InvalidSamples int64
	// Correlation of the first two channels runs from 1 (the same) to -1 (cancelling in mono).
	Correlation *float64

	// Bands are sub, bass, mid, presence and high, in that order.
	Bands []Band
	// Spectrum and Waveform are nil unless [Options] asks for them.
	Spectrum []Band
	Waveform []Extent
}

// Band is the RMS level of a range of frequencies. The bands of a spectrum have no name.
type Band struct {
	Name          string
	LowHz, HighHz float64
	Level         *Decibels
}

// Extent is the lowest and highest sample of any channel in one slice of a waveform.
type Extent struct{ Min, Max float64 }

// noPower lies below the quietest sample and above the bias that keeps filters from denormals.
const (
	noPower      = 1e-110
	denormalBias = 1e-80
)

// level turns a mean square into decibels.
func level(power float64) *Decibels {
	if power < noPower {
		return nil
	}
	return new(Decibels(10 * math.Log10(power)))
}
