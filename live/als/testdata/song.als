<?xml version="1.0" encoding="UTF-8"?>
<Ableton MajorVersion="5" MinorVersion="12.0_12300" Creator="Ableton Live 12.3.7">
	<LiveSet>
		<NextPointeeId Value="500" />
		<Tracks>
			<MidiTrack Id="12" SelectedToolPanel="2">
				<LomId Value="0" />
				<TrackDelay>
					<Value Value="0" />
				</TrackDelay>
				<Name>
					<EffectiveName Value="Bass" />
					<UserName Value="Bass" />
				</Name>
				<Color Value="17" />
				<AutomationEnvelopes>
					<Envelopes>
						<AutomationEnvelope Id="0">
							<EnvelopeTarget>
								<PointeeId Value="151" />
							</EnvelopeTarget>
							<Automation>
								<Events>
									<FloatEvent Id="0" Time="-63072000" Value="135" />
									<FloatEvent Id="1" Time="8" Value="60.5" />
								</Events>
							</Automation>
						</AutomationEnvelope>
					</Envelopes>
				</AutomationEnvelopes>
				<TrackGroupId Value="-1" />
				<TrackUnfolded Value="true" />
				<ViewData Value="{&quot;reprise.tag&quot;: &quot;b455&quot;, &quot;push&quot;: 1}" />
				<SavedPlayingSlot Value="-1" />
				<Freeze Value="false" />
				<DeviceChain>
					<MidiInputRouting>
						<Target Value="MidiIn/External.All/-1" />
						<UpperDisplayString Value="Ext: All Ins" />
						<LowerDisplayString Value="" />
					</MidiInputRouting>
					<AudioOutputRouting>
						<Target Value="AudioOut/Main" />
						<UpperDisplayString Value="Main" />
						<LowerDisplayString Value="" />
					</AudioOutputRouting>
					<Mixer>
						<Sends>
							<TrackSendHolder Id="0">
								<Send>
									<LomId Value="0" />
									<Manual Value="0.25" />
									<AutomationTarget Id="104">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Send>
							</TrackSendHolder>
						</Sends>
						<Speaker>
							<LomId Value="0" />
							<Manual Value="true" />
							<AutomationTarget Id="101">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Speaker>
						<SoloSink Value="false" />
						<Pan>
							<LomId Value="0" />
							<Manual Value="0" />
							<AutomationTarget Id="102">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Pan>
						<Volume>
							<LomId Value="0" />
							<Manual Value="0.5011872053" />
							<AutomationTarget Id="100">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Volume>
						<CrossFadeState>
							<LomId Value="0" />
							<Manual Value="1" />
							<AutomationTarget Id="103">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</CrossFadeState>
					</Mixer>
					<MainSequencer>
						<ClipSlotList>
							<ClipSlot Id="0">
								<ClipSlot>
									<Value />
								</ClipSlot>
								<HasStop Value="true" />
							</ClipSlot>
							<ClipSlot Id="1">
								<ClipSlot>
									<Value>
										<MidiClip Id="0" Time="0">
											<CurrentStart Value="0" />
											<CurrentEnd Value="4" />
											<Loop>
												<LoopStart Value="0" />
												<LoopEnd Value="4" />
												<StartRelative Value="0" />
												<LoopOn Value="true" />
												<OutMarker Value="4" />
											</Loop>
											<Name Value="Riff &amp; Co" />
											<Color Value="5" />
											<LaunchMode Value="0" />
											<Envelopes>
												<Envelopes>
													<ClipEnvelope Id="0">
														<EnvelopeTarget>
															<PointeeId Value="152" />
														</EnvelopeTarget>
														<Automation>
															<Events>
																<FloatEvent Id="0" Time="-63072000" Value="0" />
																<FloatEvent Id="1" Time="2" Value="0.75" />
															</Events>
														</Automation>
													</ClipEnvelope>
												</Envelopes>
											</Envelopes>
											<FollowAction>
												<FollowTime Value="4" />
											</FollowAction>
											<Grid>
												<FixedDenominator Value="16" />
											</Grid>
											<Notes>
												<KeyTracks>
													<KeyTrack Id="0">
														<Notes>
															<MidiNoteEvent Time="0" Duration="1" Velocity="100" OffVelocity="64" NoteId="1" />
															<MidiNoteEvent Time="2" Duration="0.5" Velocity="90" OffVelocity="64" NoteId="2" />
														</Notes>
														<MidiKey Value="36" />
													</KeyTrack>
												</KeyTracks>
												<NoteIdGenerator>
													<NextId Value="3" />
												</NoteIdGenerator>
											</Notes>
										</MidiClip>
									</Value>
								</ClipSlot>
								<HasStop Value="true" />
							</ClipSlot>
						</ClipSlotList>
						<MonitoringEnum Value="1" />
						<Recorder>
							<IsArmed Value="true" />
						</Recorder>
					</MainSequencer>
					<DeviceChain>
						<Devices>
							<InstrumentGroupDevice Id="0">
								<On>
									<LomId Value="0" />
									<Manual Value="true" />
									<AutomationTarget Id="140">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</On>
								<UserName Value="Low End" />
								<IsFolded Value="false" />
								<Branches>
									<InstrumentBranch Id="0">
										<Name>
											<EffectiveName Value="Sub" />
											<UserName Value="" />
										</Name>
										<DeviceChain>
											<MidiToAudioDeviceChain Id="0">
												<Devices>
													<OriginalSimpler Id="0">
														<On>
															<LomId Value="0" />
															<Manual Value="true" />
															<AutomationTarget Id="160">
																<LockEnvelope Value="0" />
															</AutomationTarget>
														</On>
														<Player>
															<MultiSampleMap>
																<SampleParts>
																	<MultiSamplePart Id="0">
																		<SampleStart Value="0" />
																		<SampleEnd Value="6789" />
																		<SampleRef>
																			<FileRef Id="3">
																				<Path Value="/Packs/Sub.wav" />
																			</FileRef>
																			<LastModDate Value="1700000000" />
																			<DefaultDuration Value="88200" />
																			<DefaultSampleRate Value="44100" />
																		</SampleRef>
																	</MultiSamplePart>
																</SampleParts>
															</MultiSampleMap>
														</Player>
														<Attack>
															<LomId Value="0" />
															<KeyMidi>
																<Channel Value="16" />
																<NoteOrController Value="0" />
															</KeyMidi>
															<Manual Value="100.000031" />
															<AutomationTarget Id="161">
																<LockEnvelope Value="0" />
															</AutomationTarget>
														</Attack>
													</OriginalSimpler>
												</Devices>
											</MidiToAudioDeviceChain>
										</DeviceChain>
										<IsSoloed Value="false" />
										<MixerDevice>
											<Speaker>
												<LomId Value="0" />
												<Manual Value="true" />
												<AutomationTarget Id="142">
													<LockEnvelope Value="0" />
												</AutomationTarget>
											</Speaker>
											<Volume>
												<LomId Value="0" />
												<Manual Value="0.5" />
												<AutomationTarget Id="143">
													<LockEnvelope Value="0" />
												</AutomationTarget>
											</Volume>
											<Panorama>
												<LomId Value="0" />
												<Manual Value="0" />
												<AutomationTarget Id="144">
													<LockEnvelope Value="0" />
												</AutomationTarget>
											</Panorama>
										</MixerDevice>
									</InstrumentBranch>
								</Branches>
								<MacroControls.0>
									<LomId Value="0" />
									<Manual Value="29" />
									<AutomationTarget Id="141">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</MacroControls.0>
								<MacroDisplayNames.0 Value="Growl" />
							</InstrumentGroupDevice>
							<AutoFilter Id="1">
								<On>
									<LomId Value="0" />
									<Manual Value="true" />
									<AutomationTarget Id="150">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</On>
								<Cutoff>
									<LomId Value="0" />
									<Manual Value="135" />
									<AutomationTarget Id="151">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Cutoff>
								<Resonance>
									<LomId Value="0" />
									<Manual Value="0.14" />
									<AutomationTarget Id="152">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Resonance>
							</AutoFilter>
							<Compressor2 Id="2">
								<On>
									<LomId Value="0" />
									<Manual Value="true" />
									<AutomationTarget Id="170">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</On>
								<Threshold>
									<LomId Value="0" />
									<Manual Value="0.25" />
									<AutomationTarget Id="171">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Threshold>
								<SideChain>
									<RoutedInput>
										<Routable>
											<Target Value="AudioIn/Track.13/PostFxOut" />
											<UpperDisplayString Value="2-Audio" />
											<LowerDisplayString Value="Post FX" />
										</Routable>
									</RoutedInput>
								</SideChain>
								<ViewMode Value="2" />
							</Compressor2>
						</Devices>
					</DeviceChain>
				</DeviceChain>
			</MidiTrack>
			<AudioTrack Id="13">
				<Name>
					<EffectiveName Value="2-Audio" />
					<UserName Value="" />
				</Name>
				<DeviceChain>
					<AudioInputRouting>
						<Target Value="AudioIn/External/M0" />
						<UpperDisplayString Value="Ext. In" />
						<LowerDisplayString Value="1" />
					</AudioInputRouting>
					<Mixer>
						<Sends>
							<TrackSendHolder Id="0">
								<Send>
									<LomId Value="0" />
									<Manual Value="0.0003162277571" />
									<AutomationTarget Id="204">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Send>
							</TrackSendHolder>
						</Sends>
						<Speaker>
							<LomId Value="0" />
							<Manual Value="true" />
							<AutomationTarget Id="201">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Speaker>
						<SoloSink Value="false" />
						<Pan>
							<LomId Value="0" />
							<Manual Value="0" />
							<AutomationTarget Id="202">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Pan>
						<Volume>
							<LomId Value="0" />
							<Manual Value="1" />
							<AutomationTarget Id="200">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Volume>
						<CrossFadeState>
							<LomId Value="0" />
							<Manual Value="1" />
							<AutomationTarget Id="203">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</CrossFadeState>
					</Mixer>
					<MainSequencer>
						<Sample>
							<ArrangerAutomation>
								<Events>
									<AudioClip Id="1" Time="16">
										<CurrentStart Value="16" />
										<CurrentEnd Value="20" />
										<Loop>
											<LoopStart Value="0" />
											<LoopEnd Value="4" />
											<StartRelative Value="0" />
											<LoopOn Value="false" />
											<OutMarker Value="4" />
										</Loop>
										<Name Value="Take" />
										<IsWarped Value="true" />
										<SampleRef>
											<FileRef Id="3">
												<Path Value="/Song Project/Samples/Recorded/Vox 0001.wav" />
											</FileRef>
											<LastModDate Value="1700000000" />
											<DefaultDuration Value="88200" />
											<DefaultSampleRate Value="44100" />
										</SampleRef>
										<SampleVolume Value="1" />
										<Fades>
											<FadeInLength Value="0.125" />
										</Fades>
										<WarpMarkers>
											<WarpMarker Id="7" SecTime="0" BeatTime="0" />
											<WarpMarker Id="8" SecTime="2" BeatTime="4" />
										</WarpMarkers>
									</AudioClip>
								</Events>
							</ArrangerAutomation>
						</Sample>
					</MainSequencer>
					<DeviceChain>
						<Devices>
							<PluginDevice Id="0">
								<On>
									<LomId Value="0" />
									<Manual Value="true" />
									<AutomationTarget Id="250">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</On>
								<PluginDesc>
									<VstPluginInfo Id="0">
										<WinPosX Value="33" />
										<Path Value="C:/Plug-ins/Tape.dll" />
										<PlugName Value="Tape" />
										<Preset>
											<VstPreset Id="19">
												<Buffer>
													DEAD
													BEEF
												</Buffer>
											</VstPreset>
										</Preset>
									</VstPluginInfo>
								</PluginDesc>
								<ParameterList>
									<PluginFloatParameter Id="0">
										<ParameterName Value="Drive" />
										<ParameterId Value="0" />
										<ParameterValue>
											<LomId Value="0" />
											<Manual Value="0.375" />
											<AutomationTarget Id="260">
												<LockEnvelope Value="0" />
											</AutomationTarget>
										</ParameterValue>
									</PluginFloatParameter>
									<PluginFloatParameter Id="1">
										<ParameterName Value="Wow" />
										<ParameterId Value="1" />
										<ParameterValue>
											<LomId Value="0" />
											<Manual Value="0.1234567687" />
											<AutomationTarget Id="261">
												<LockEnvelope Value="0" />
											</AutomationTarget>
										</ParameterValue>
									</PluginFloatParameter>
								</ParameterList>
							</PluginDevice>
							<BeatRepeat Id="1">
								<On>
									<LomId Value="0" />
									<Manual Value="true" />
									<AutomationTarget Id="270">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</On>
								<Grid>
									<LomId Value="0" />
									<Manual Value="7" />
									<AutomationTarget Id="271">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Grid>
							</BeatRepeat>
						</Devices>
					</DeviceChain>
				</DeviceChain>
			</AudioTrack>
			<ReturnTrack Id="2">
				<Name>
					<EffectiveName Value="A-Hall" />
					<UserName Value="Hall" />
				</Name>
				<DeviceChain>
					<Mixer>
						<Sends>
							<TrackSendHolder Id="0">
								<Send>
									<LomId Value="0" />
									<Manual Value="0.0003162277571" />
									<AutomationTarget Id="304">
										<LockEnvelope Value="0" />
									</AutomationTarget>
								</Send>
							</TrackSendHolder>
						</Sends>
						<Speaker>
							<LomId Value="0" />
							<Manual Value="true" />
							<AutomationTarget Id="301">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Speaker>
						<SoloSink Value="false" />
						<Pan>
							<LomId Value="0" />
							<Manual Value="0" />
							<AutomationTarget Id="302">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Pan>
						<Volume>
							<LomId Value="0" />
							<Manual Value="1" />
							<AutomationTarget Id="300">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</Volume>
						<CrossFadeState>
							<LomId Value="0" />
							<Manual Value="1" />
							<AutomationTarget Id="303">
								<LockEnvelope Value="0" />
							</AutomationTarget>
						</CrossFadeState>
					</Mixer>
				</DeviceChain>
			</ReturnTrack>
		</Tracks>
		<MainTrack>
			<Name>
				<EffectiveName Value="Main" />
				<UserName Value="" />
			</Name>
			<AutomationEnvelopes>
				<Envelopes>
					<AutomationEnvelope Id="0">
						<EnvelopeTarget>
							<PointeeId Value="8" />
						</EnvelopeTarget>
						<Automation>
							<Events>
								<FloatEvent Id="0" Time="-63072000" Value="124" />
							</Events>
						</Automation>
					</AutomationEnvelope>
				</Envelopes>
			</AutomationEnvelopes>
			<DeviceChain>
				<Mixer>
					<Sends>
						<TrackSendHolder Id="0">
							<Send>
								<LomId Value="0" />
								<Manual Value="0.0003162277571" />
								<AutomationTarget Id="404">
									<LockEnvelope Value="0" />
								</AutomationTarget>
							</Send>
						</TrackSendHolder>
					</Sends>
					<Speaker>
						<LomId Value="0" />
						<Manual Value="true" />
						<AutomationTarget Id="401">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</Speaker>
					<SoloSink Value="false" />
					<Pan>
						<LomId Value="0" />
						<Manual Value="0" />
						<AutomationTarget Id="402">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</Pan>
					<Volume>
						<LomId Value="0" />
						<Manual Value="1" />
						<AutomationTarget Id="400">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</Volume>
					<CrossFadeState>
						<LomId Value="0" />
						<Manual Value="1" />
						<AutomationTarget Id="403">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</CrossFadeState>
					<Tempo>
						<LomId Value="0" />
						<Manual Value="124" />
						<AutomationTarget Id="8">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</Tempo>
					<TimeSignature>
						<LomId Value="0" />
						<Manual Value="201" />
						<AutomationTarget Id="10">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</TimeSignature>
					<CrossFade>
						<LomId Value="0" />
						<Manual Value="0" />
						<AutomationTarget Id="11">
							<LockEnvelope Value="0" />
						</AutomationTarget>
					</CrossFade>
				</Mixer>
			</DeviceChain>
		</MainTrack>
		<Scenes>
			<Scene Id="0">
				<Name Value="Intro" />
			</Scene>
			<Scene Id="1">
				<Name Value="Drop" />
			</Scene>
		</Scenes>
		<Transport>
			<LoopOn Value="false" />
			<LoopStart Value="8" />
			<LoopLength Value="16" />
			<CurrentTime Value="248.416" />
		</Transport>
		<ScaleInformation>
			<Root Value="9" />
			<Name Value="1" />
		</ScaleInformation>
		<Locators>
			<Locators>
				<Locator Id="0">
					<Time Value="32" />
					<Name Value="Chorus" />
				</Locator>
			</Locators>
		</Locators>
		<HighlightedTrackIndex Value="0" />
	</LiveSet>
</Ableton>
