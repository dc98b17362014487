package bridge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// spectrumBands makes each band a sixth of an octave.
const spectrumBands = 60

var _ = handle(api.AnalyzeAudioFile, (*Bridge).analyzeAudio)

func (b *Bridge) analyzeAudio(ctx context.Context, _ call, in api.AnalyzeInput) (_ api.Analysis, err error) {
	switch {
	case in.Path == "" && in.CaptureID == "":
		return api.Analysis{}, api.Invalid("path", "or captureId is required")
	case in.Path != "" && in.CaptureID != "":
		return api.Analysis{}, api.Invalid("captureId", "cannot be given together with path")
	case in.CaptureID != "":
		if in.Path, err = b.captures.Copy(ctx, in.CaptureID); err != nil {
			return api.Analysis{}, err
		}
	}
	return AnalyzeFile(ctx, in)
}

// AnalyzeFile measures the file at in.Path, and needs neither a daemon nor Live. It ignores
// in.CaptureID: to measure a capture, pass the path of its kept copy. Its error is an [api.Error]
// unless ctx has ended.
func AnalyzeFile(ctx context.Context, in api.AnalyzeInput) (api.Analysis, error) {
	if !filepath.IsAbs(in.Path) {
		return api.Analysis{}, api.Invalid("path", "must be absolute, not %s", live.Quote(in.Path))
	}
	if in.WaveformPoints < 0 || in.WaveformPoints > audio.MaxWaveformPoints {
		return api.Analysis{}, api.Invalid("waveformPoints", "must be from 0 to %d", audio.MaxWaveformPoints)
	}
	file, err := audio.Open(in.Path)
	if err != nil {
		return api.Analysis{}, audioFileError(in.Path, err)
	}
	defer file.Close()

	window, err := analysisWindow(file.Format(), in)
	if err != nil {
		return api.Analysis{}, err
	}
	options := audio.Options{WaveformPoints: in.WaveformPoints}
	if in.Spectrum {
		options.SpectrumBands = spectrumBands
	}
	measured, err := file.Analyze(ctx, window, options)
	if ctx.Err() != nil {
		return api.Analysis{}, ctx.Err()
	}
	if err != nil {
		return api.Analysis{}, audioFileError(in.Path, err)
	}
	reply := analysisReply(file.Format(), measured)
	reply.Path, reply.Warnings = in.Path, analysisWarnings(in, file.Format(), measured)
	return reply, nil
}

func analysisWindow(format audio.Format, in api.AnalyzeInput) (audio.Window, error) {
	end := math.Inf(1)
	if in.DurationSeconds != nil {
		if *in.DurationSeconds <= 0 || math.IsNaN(*in.DurationSeconds) {
			return audio.Window{}, api.Invalid("durationSeconds", "must be above 0")
		}
		end = in.StartSeconds + *in.DurationSeconds
	}
	window, err := format.Between(in.StartSeconds, end)
	if err != nil {
		return window, api.Invalid("startSeconds", "must lie within the %.3f s of %s", format.Seconds(), live.Quote(in.Path))
	}
	return window, nil
}

func audioFileError(path string, err error) error {
	code, next := api.CodeInvalidArgument, "Call again with the path of a file that can be read. If Live holds it, save and close the Set."
	switch {
	case errors.Is(err, audio.ErrUnsupported), errors.Is(err, audio.ErrDamaged):
		return api.Errorf(api.CodeUnsupportedAudio, "%s: %w", live.Quote(path), err).WithField("path")
	case errors.Is(err, fs.ErrNotExist):
		code, next = api.CodeNotFound, "Call again with the path of a file that exists."
	case fault.Forbidden(err):
		err, next = fault.WithCure(err), "Call again once Reprise may read it, or with a copy in another folder."
	case errors.Is(err, audio.ErrNotRegular):
		next = "Call again with the path of a WAV, AIFF, FLAC or MP3 file."
	}
	return api.Errorf(code, "%s: %w", live.Quote(path), err).WithField("path").WithNext(next)
}

func analysisReply(format audio.Format, a audio.Analysis) api.Analysis {
	rate := float64(format.SampleRate)
	reply := api.Analysis{
		Format: string(format.Container), Codec: format.Codec, BitDepth: format.BitDepth,
		SampleRate: rate, Channels: format.Channels,
		Frames: a.Window.Frames, TotalFrames: format.Frames,
		StartSeconds: float64(a.Window.Start) / rate, DurationSeconds: float64(a.Window.Frames) / rate,

		IntegratedLUFS: figure(a.Integrated), LoudnessRangeLU: figure(a.Range),
		MaxMomentaryLUFS: figure(a.MaxMomentary), MaxShortTermLUFS: figure(a.MaxShortTerm),
		SamplePeakDbfs: figure(a.SamplePeak), TruePeakDbtp: figure(a.TruePeak), RMSDbfs: figure(a.RMS),
		ClippedSamples: a.ClippedSamples, ClippedRuns: a.ClippedRuns, InvalidSamples: a.InvalidSamples,
		Correlation: figure(a.Correlation),

		Silent: a.Silent, HeaderRecovered: format.Recovered, FileChanged: a.Changed,
	}
	for _, b := range a.Bands {
		reply.Bands = append(reply.Bands, api.Band{Name: b.Name, LowHz: b.LowHz, HighHz: b.HighHz, LevelDbfs: figure(b.Level)})
	}
	for _, b := range a.Spectrum {
		centre := toDecimals(math.Sqrt(b.LowHz*b.HighHz), 1)
		reply.Spectrum = append(reply.Spectrum, api.SpectrumPoint{Hz: centre, LevelDbfs: figure(b.Level)})
	}
	for _, e := range a.Waveform {
		reply.Waveform = append(reply.Waveform, api.WaveformPoint{Min: toDecimals(e.Min, 5), Max: toDecimals(e.Max, 5)})
	}
	return reply
}

func analysisWarnings(in api.AnalyzeInput, format audio.Format, a audio.Analysis) []string {
	var warnings []string
	warn := func(when bool, text string, args ...any) {
		if when {
			warnings = append(warnings, fmt.Sprintf(text, args...))
		}
	}
	rate, frames := float64(format.SampleRate), float64(a.Window.Frames)
	warn(format.Recovered, "The header is unfinished or wrong; the length comes from the audio that is present.")
	warn(a.Changed, "The file changed during the analysis; measure it again once it is finished.")
	warn(in.DurationSeconds != nil && *in.DurationSeconds*rate > frames+1, "The audio ends early: the window holds %.3f s.", frames/rate)
	warn(frames == 0, "The window holds no audio.")
	warn(frames > 0 && a.Silent, "The audio is digital silence.")
	warn(a.InvalidSamples > 0, "Samples that are NaN or infinite were measured as silence: %d.", a.InvalidSamples)
	warn(format.Container == audio.MP3 && a.ClippedSamples > 0, "MP3 is decoded to 16 bits, so peaks above full scale are measured at full scale.")
	warn(a.ClippedRuns > 0, "The audio clips: %d samples are at or beyond full scale.", a.ClippedSamples)
	return warnings
}
