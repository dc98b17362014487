import ast
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parent.parent / "Reprise"


def imported_by(path):
    """Those only for the type checker, and those inside functions, count too."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            found |= {node.module} if node.module else {each.name for each in node.names}
    return found


class Imports(unittest.TestCase):
    def test_no_module_imports_itself_by_way_of_others(self):
        left = {path.stem: imported_by(path) for path in SCRIPT.glob("*.py")}
        self.assertIn("steps", left["leases"])
        while True:
            leaves = [name for name, imports in left.items() if not imports & set(left)]
            if not leaves:
                break
            for name in leaves:
                del left[name]
        self.assertEqual(left, {})
