from bench import Bench


class Formatting(Bench):
    def load(self, *path):
        import Live

        browser = Live.Application.get_application().browser
        item = getattr(browser, path[0])
        for name in path[1:]:
            item = next(each for each in item.children if each.name == name)
        self.live.song.view.selected_track = self.track("Bass")
        browser.load_item(item)

    def format(self, at, values):
        device = self.ask("track", id=self.id("Bass"), have=[], holdsClips=False)["track"]["devices"][at]
        name = self.track("Bass").devices[at].parameters[2].name
        return self.exchange(self.packet("format", {"of": device["id"], "parameter": name, "values": values}))

    def test_lives_own_devices_display_any_value(self):
        self.assertEqual(self.format(1, [0, 1]), {"ok": {"texts": ["20.0 Hz", "20.0 kHz"]}})
        self.assertEqual(self.format(1, [0] * 1025)["error"]["code"], "refused")

    def test_a_plugin_is_never_asked(self):
        self.load("plugins", "VST3", "Example Audio", "Monolith Bass")
        self.assertEqual(self.format(0, [0, 1])["error"]["code"], "refused")

    def test_a_rack_is_asked_only_while_it_holds_no_plugin(self):
        self.load("sounds", "Bass", "Finger Bass.adg")
        self.assertIn("ok", self.format(0, [0, 1]))
        self.load("plugins", "VST3", "Example Audio", "Tape Glue")
        devices = list(self.track("Bass").devices)
        plugin = next(each for each in devices if each.class_name == "PluginDevice")
        self.live.song.move_device(plugin, devices[0].chains[0], 1)
        self.assertEqual(self.format(0, [0, 1])["error"]["code"], "refused")
