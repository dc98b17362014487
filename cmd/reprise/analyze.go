package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge"
	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

func newAnalyzeCommand() *cobra.Command {
	var (
		in       api.AnalyzeInput
		duration float64
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "analyze (FILE | CAPTURE)...",
		Short: "Measure the loudness and peaks of audio files and captures",
		Long: `Measure WAV, AIFF, FLAC and MP3 files, which needs neither Live nor the daemon,
or captures, by name or id.

LUFS is integrated loudness; MAX-M and MAX-S are the loudest 400 ms and 3 s; LRA is loudness range.
PEAK, TRUE-PEAK and SUB (below 60 Hz) are in dB of full scale. A dash cannot be measured.
A file that fails does not stop the others, but the exit code is 1.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if !asJSON && (in.Spectrum || in.WaveformPoints != 0) {
				return errors.New("--spectrum and --waveform need --json")
			}
			if cmd.Flags().Changed("duration") {
				in.DurationSeconds = &duration
			}
			if asJSON {
				return analyzeToJSON(cmd, in, files)
			}
			return analyzeToTable(cmd, in, files)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&asJSON, "json", false, "print the reply of analyze_audio_file, one line for each file")
	flags.Float64Var(&in.StartSeconds, "start", 0, "begin so many `seconds` into each file")
	flags.Float64Var(&duration, "duration", 0, "measure so many `seconds` (default: to the end)")
	flags.IntVar(&in.WaveformPoints, "waveform", 0, "add a waveform of so many `points` to the JSON")
	flags.BoolVar(&in.Spectrum, "spectrum", false, "add a spectrum to the JSON")
	return cmd
}

// analyzeEach hands show the outcome for each file, and fails at the end if any of them did.
func analyzeEach(ctx context.Context, in api.AnalyzeInput, files []string, show func(string, api.Analysis, error) error) error {
	var failed error
	for _, file := range files {
		var err error
		if in.Path, err = filepath.Abs(file); err != nil {
			return fmt.Errorf("find %s: %w", live.Quote(file), err)
		}
		result, err := bridge.AnalyzeFile(ctx, in)
		if err != nil && api.AsError(err).Code == api.CodeNotFound {
			result, err = analyzeCapture(ctx, in, file, err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failed = errReported
		}
		if err := show(file, result, err); err != nil {
			return err
		}
	}
	return failed
}

func analyzeToJSON(cmd *cobra.Command, in api.AnalyzeInput, files []string) error {
	return analyzeEach(cmd.Context(), in, files, func(_ string, result api.Analysis, failure error) error {
		var reply any = result
		if failure != nil {
			reply = api.Failure{Error: api.AsError(failure)}
		}
		body, err := api.Encode(reply)
		if err != nil {
			return err
		}
		_, err = io.WriteString(cmd.OutOrStdout(), safeJSON(string(body))+"\n")
		return err
	})
}

func analyzeToTable(cmd *cobra.Command, in api.AnalyzeInput, files []string) error {
	rows := table{{"FILE", "FORMAT", "SECONDS", "LUFS", "MAX-M", "MAX-S", "LRA", "PEAK", "TRUE-PEAK", "CLIPPED", "CORR", "SUB"}}
	var notes strings.Builder
	failed := analyzeEach(cmd.Context(), in, files, func(file string, a api.Analysis, failure error) error {
		if failure != nil {
			fmt.Fprintln(&notes, "reprise:", safeText(failure.Error()))
		} else {
			rows.add(analysisRow(file, a)...)
		}
		for _, warning := range a.Warnings {
			fmt.Fprintf(&notes, "%s: %s\n", safeText(file), warning)
		}
		return nil
	})
	if len(rows) > 1 {
		if err := rows.write(cmd.OutOrStdout()); err != nil {
			return err
		}
	}
	fmt.Fprint(cmd.ErrOrStderr(), notes.String())
	return failed
}

func analysisRow(file string, a api.Analysis) []string {
	figure := func(value *float64, decimals int) string {
		if value == nil {
			return "-"
		}
		return strconv.FormatFloat(*value, 'f', decimals, 64)
	}
	depth := fmt.Sprintf("%d-bit", a.BitDepth)
	if strings.HasPrefix(a.Codec, "pcm_f") {
		depth = fmt.Sprintf("%d-float", a.BitDepth)
	} else if a.Codec == "mp3" {
		depth = "lossy"
	}
	return []string{
		file, fmt.Sprintf("%s %gk %s %dch", a.Format, a.SampleRate/1000, depth, a.Channels),
		figure(&a.DurationSeconds, 3), figure(a.IntegratedLUFS, 1), figure(a.MaxMomentaryLUFS, 1),
		figure(a.MaxShortTermLUFS, 1), figure(a.LoudnessRangeLU, 1), figure(a.SamplePeakDbfs, 1), figure(a.TruePeakDbtp, 1),
		strconv.FormatInt(a.ClippedSamples, 10), figure(a.Correlation, 2), figure(a.Bands[0].LevelDbfs, 1),
	}
}
