import json
import sys
from pathlib import Path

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


class Lookups(Bench):
    def test_a_label_is_found_in_another_of_its_spellings(self):
        path, spellings = ["sounds", "bass", "Acid Bass.adv"], {"bass": ["bass", "Bass"]}
        found = self.ask("find", paths=[path], spellings=spellings)["items"][0]
        self.assertEqual(found["labels"], ["Bass", "Acid Bass.adv"])

    def test_a_skipped_folder_is_not_opened(self):
        rows = self.ask("browse", walk="w", root="sounds", page=1, skip=[["sounds", "Bass"]])["rows"]
        names = [row[2] for row in rows]
        self.assertIn("Bass", names)
        self.assertNotIn("Acid Bass.adv", names)

    def test_a_folder_is_named_on_disk_while_it_is_listed_and_no_longer(self):
        script, named = sys.modules["Reprise.browser"], {}
        folder, name, files = script._Folder, script.ListingFile.name, set()

        def naming(listing, path):
            files.add(Path(listing._path))
            name(listing, path)

        def watched(item, parent):
            named[item.name] = [json.loads(file.read_text().splitlines()[0]) for file in files]
            return folder(item, parent)

        self.patch(script.ListingFile, "name", naming)
        self.patch(script, "_Folder", watched)
        self.ask("browse", walk="w", root="sounds", page=1)
        self.assertEqual(named["Bass"], [["sounds", "Bass"]])
        self.assertEqual([file.read_text() for file in files], [""])
