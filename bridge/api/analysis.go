package api

// AnalyzeAudioFile measures a file or a capture.
var AnalyzeAudioFile = declare[AnalyzeInput, Analysis](Operation{
	Name: "analyze_audio_file", Title: "Measure audio",
	Description: "Loudness (LUFS), peaks, clipping, stereo correlation and band levels of a WAV, AIFF, FLAC or MP3 at path, or of a capture.",
})

// AnalyzeInput names the audio, and a window that is by default all of it.
type AnalyzeInput struct {
	Path            string   `json:"path,omitempty" doc:"Absolute"`
	CaptureID       string   `json:"captureId,omitempty"`
	StartSeconds    float64  `json:"startSeconds,omitempty" rule:"min=0"`
	DurationSeconds *float64 `json:"durationSeconds,omitempty" rule:"positive"`
	WaveformPoints  int      `json:"waveformPoints,omitempty" rule:"min=0,max=4096"`
	Spectrum        bool     `json:"spectrum,omitempty"`
}

// Analysis holds the measurements of a window. What cannot be measured is null.
type Analysis struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	// Codec is the sample encoding under ffmpeg's name for it.
	Codec string `json:"codec"`
	// Frames counts the window, and TotalFrames the whole file.
	Frames           int64    `json:"frames"`
	TotalFrames      int64    `json:"totalFrames"`
	SampleRate       float64  `json:"sampleRate"`
	Channels         int      `json:"channels"`
	BitDepth         int      `json:"bitDepth"`
	StartSeconds     float64  `json:"startSeconds"`
	DurationSeconds  float64  `json:"durationSeconds"`
	IntegratedLUFS   *float64 `json:"integratedLufs"`
	MaxMomentaryLUFS *float64 `json:"maxMomentaryLufs"`
	MaxShortTermLUFS *float64 `json:"maxShortTermLufs"`
	LoudnessRangeLU  *float64 `json:"loudnessRangeLu"`
	SamplePeakDbfs   *float64 `json:"samplePeakDbfs"`
	TruePeakDbtp     *float64 `json:"truePeakDbtp"`
	RMSDbfs          *float64 `json:"rmsDbfs"`
	// ClippedSamples are at or beyond full scale; a run is three or more in a row.
	ClippedSamples int64 `json:"clippedSamples"`
	ClippedRuns    int64 `json:"clippedRuns"`
	// InvalidSamples are NaN or infinite, and are measured as silence.
	InvalidSamples int64    `json:"invalidSamples"`
	Correlation    *float64 `json:"stereoCorrelation"`
	Silent         bool     `json:"silent"`
	Bands          []Band   `json:"bands"`
	// Waveform and Spectrum are present only on request.
	Waveform []WaveformPoint `json:"waveform,omitempty"`
	Spectrum []SpectrumPoint `json:"spectrum,omitempty"`
	// HeaderRecovered is set when a crash had left the file's header unfinished.
	HeaderRecovered bool `json:"headerRecovered"`
	// FileChanged is set when the file changed during the analysis.
	FileChanged bool     `json:"fileChanged"`
	Warnings    []string `json:"warnings"`
}

// Band is the unweighted level of a range of frequencies.
type Band struct {
	Name      string   `json:"name"`
	LowHz     float64  `json:"lowHz"`
	HighHz    float64  `json:"highHz"`
	LevelDbfs *float64 `json:"levelDbfs"`
}

// WaveformPoint is the range of the samples in one slice, where 1 is full scale.
type WaveformPoint struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// SpectrumPoint is the level of the sixth of an octave around one frequency.
type SpectrumPoint struct {
	Hz        float64  `json:"hz"`
	LevelDbfs *float64 `json:"levelDbfs"`
}
