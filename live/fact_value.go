package live

// Value returns what a reading shows of one of the song's facts, or false if readings do not hold that fact.
func (s Song) Value(fact Property) (value any, shown bool) {
	value, shown = map[Property]any{
		FactTag: s.Tag, FactPlaying: s.Playing, FactRecording: s.Recording, FactTempo: s.Tempo,
		FactLoop: s.Loop, FactLoopStart: s.LoopStartBeats, FactLoopLength: s.LoopLengthBeats,
	}[fact]
	return value, shown
}

// Value returns what a reading shows of one of a track's facts, or false if it does not hold that fact.
func (t *Track) Value(fact Property) (value any, shown bool) {
	value, shown = map[Property]any{
		FactTag: t.Tag, FactName: t.Name, FactMute: t.Mute, FactSolo: t.Solo, FactFrozen: t.Frozen,
		FactArm: t.Arm, FactImplicitArm: t.ImplicitArm, FactMonitoring: t.Monitoring,
	}[fact]
	if !shown && t.Content != nil {
		value, shown = map[Property]any{
			FactVolume: t.Content.Mixer.Volume.Value, FactMixer: t.Content.Mixer.Digest,
			FactClips: t.Content.ClipsDigest, FactDevices: t.Content.DevicesDigest,
		}[fact]
	}
	return value, shown
}
