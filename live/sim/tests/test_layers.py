import ast
import unittest
from pathlib import Path

ROOT = Path(__file__).parent.parent / "livesim"


def imports():
    """For each module, those of the simulator that it imports anywhere, for types alone too."""
    paths = {path.relative_to(ROOT).with_suffix("").parts: path for path in ROOT.rglob("*.py")}
    found = {}
    for module, path in paths.items():
        found[module] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = (*module[: -node.level], *(node.module.split(".") if node.module else ()))
                for alias in node.names:
                    choices = ((*base, alias.name), (*base, alias.name, "__init__"), base, (*base, "__init__"))
                    found[module].add(next(each for each in choices if each in paths))
    return found


def circling(graph):
    """What is left once everything that imports nothing more is taken away, again and again."""
    while True:
        left = {name: needs for name, needs in graph.items() if needs & graph.keys()}
        if left == graph:
            return sorted(left)
        graph = left


class Layers(unittest.TestCase):
    def test_a_circle_is_found(self):
        self.assertEqual(circling({"a": {"b"}, "b": {"a", "c"}, "c": set()}), ["a", "b"])

    def test_no_modules_import_each_other(self):
        self.assertIn(("process",), imports()["model", "node"])
        self.assertEqual(circling(imports()), [])

    def test_no_packages_import_each_other(self):
        packages = {}
        for module, needs in imports().items():
            packages.setdefault(module[0], set()).update({need[0] for need in needs} - {module[0]})
        self.assertEqual(circling(packages), [])
