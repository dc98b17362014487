package live

// Setting names a small value that a producer can set and that no rule of Reprise needs as a field.
// It is spelled as the property in Live's API.
type Setting string

// Settings holds what was read of them, with a switch as 0 or 1. One that is absent was not seen, so it is never compared.
type Settings map[Setting]float64

// The settings that both Live and a file show. A device has others, such as a wavetable's index.
const (
	Colour Setting = "color_index"

	Swing        Setting = "swing_amount"
	GrooveAmount Setting = "groove_amount"

	// SceneTempo and the scene's metre are -1 where the scene sets none.
	SceneTempo       Setting = "tempo"
	SceneNumerator   Setting = "time_signature_numerator"
	SceneDenominator Setting = "time_signature_denominator"

	Crossfader     Setting = "crossfader"
	CrossfaderSide Setting = "crossfade_assign"
	PanMode        Setting = "panning_mode"
	LeftPan        Setting = "left_split_stereo"
	RightPan       Setting = "right_split_stereo"

	LaunchMode         Setting = "launch_mode"
	LaunchQuantization Setting = "launch_quantization"
	Legato             Setting = "legato"
	VelocityAmount     Setting = "velocity_amount"
	HasGroove          Setting = "has_groove"
)
