"""Made-up repositories whose tree keeps its size while their history grows."""

import argparse
import random
import subprocess
import time
from pathlib import Path

FILES, UNITS_PER_FILE = 10, 20


def made_up_unit(name: str, chance: random.Random) -> str:
    decisions = min(int(chance.paretovariate(0.9)), 30)
    steps = (
        f"    if order.{name}_{n} > {chance.randrange(9999)}:\n        total += {n}\n"
        for n in range(decisions)
    )
    return f"def {name}(order):\n    total = 0\n{''.join(steps)}    return total\n\n\n"


def generate(
    path: Path, commits: int, days: int = 365, *, file_count: int = FILES, idle_days: int = 0
) -> Path:
    """A bare repository of Python files, of 20 functions each. Each commit after the first rewrites one function."""
    chance, last = random.Random(path.name), int(time.time()) - idle_days * 86400
    files = [
        [made_up_unit(f"step_{f}_{u}", chance) for u in range(UNITS_PER_FILE)] for f in range(file_count)
    ]
    stream = []
    for number in range(commits):
        file, unit = chance.randrange(file_count), int(chance.triangular(0, UNITS_PER_FILE, 0))
        files[file][unit] = made_up_unit(f"step_{file}_{unit}", chance)
        when = last - days * 86400 * (commits - 1 - number) // max(commits - 1, 1)
        author = f"author{chance.randrange(5)}"
        stream.append(f"commit refs/heads/main\ncommitter {author} <{author}@example.com> {when} +0000\n")
        stream.append("data 6\nChange\n")
        for changed in [file] if number else range(file_count):
            text = "".join(files[changed])
            stream.append(f"M 644 inline shop/part{changed}.py\ndata {len(text)}\n{text}\n")
    subprocess.run(["git", "init", "-q", "--bare", "--template=", "-b", "main", path], check=True)
    _import(path, "".join(stream))
    return path


def add_commit(path: Path) -> None:
    """One that adds a function, now."""
    text = made_up_unit("added", random.Random(path.name))
    head = f"commit refs/heads/main\ncommitter author0 <author0@example.com> {int(time.time())} +0000\n"
    change = f"M 644 inline shop/added.py\ndata {len(text)}\n{text}\n"
    _import(path, f"{head}data 3\nAdd\nfrom refs/heads/main^0\n{change}")


def _import(path: Path, stream: str) -> None:
    importer = ["git", "-C", path, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"]
    subprocess.run(importer, input=stream.encode(), check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--projects", type=int, default=100)
    parser.add_argument("--commits", type=int, default=30)
    given = parser.parse_args()
    for index in range(given.projects):
        generate(given.folder / f"project{index:04}", given.commits)
