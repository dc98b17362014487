import sys

from bench import Bench


class LargeFolders(Bench):
    quirks = ("fragile-browser",)

    def setUp(self):
        super().setUp()
        script = sys.modules["Reprise.browser"]
        self.listed = []
        folder = script._Folder

        def counted(item, parent):
            self.listed.append(item.name)
            return folder(item, parent)

        self.patch(script, "LARGE_FOLDER", 7)
        self.patch(script, "_Folder", counted)
        self.script = script

    def find(self, name):
        return self.ask("find", paths=[["sounds", "Bass", name]])["items"][0]

    def test_a_large_folder_is_listed_once_for_a_walk_and_the_plans_that_follow(self):
        self.assertTrue(self.ask("browse", walk="w", root="sounds", page=1)["done"])
        for name in ("Wire Bass.adv", "Acid Bass.adv"):
            found = self.find(name)
            self.assertEqual(found["name"], name)
        self.write({"verb": "load_item", "of": self.id("Bass"), "item": found["key"]})
        self.assertEqual((self.track("Bass").devices[0].name, self.listed.count("Bass")), ("Acid Bass", 1))

    def test_only_a_fresh_list_proves_a_sound_missing(self):
        self.find("Acid Bass.adv")
        self.assertEqual((self.find("New.adv"), self.listed.count("Bass")), ({"missingAt": 2}, 2))

    def test_a_kept_list_lapses_after_everything_else_has(self):
        self.patch(self.script, "FOUND_SECONDS", 0.5)
        self.patch(self.script, "LARGE_SECONDS", 1.0)
        self.find("Acid Bass.adv")
        self.live.advance(1.1)
        self.find("Acid Bass.adv")
        self.assertEqual(self.listed.count("Bass"), 2)

    def test_a_kept_list_lapses(self):
        self.patch(self.script, "LARGE_SECONDS", 1.0)
        self.find("Acid Bass.adv")
        self.live.advance(1.1)
        self.find("Acid Bass.adv")
        self.assertEqual(self.listed.count("Bass"), 2)
