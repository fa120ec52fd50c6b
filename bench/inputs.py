"""Seeded input files. Each function makes its file unless it is there, and gives the options of a read."""
import datetime
import json
import random
from pathlib import Path

TYPES = {"id": "int", "total": "decimal(12,2)", "day": "date", "paid": "boolean"}
HEADER = "id,shop,note,total,day,paid"
WIDE_HEADER = "id," + ",".join(f"c{i}" for i in range(1, 200))
WORDS = "crate pallet late urgent fragile réassort return paid split north south".split()


def order(key, rng, note=None):
    n = rng.getrandbits(40)
    return (f"{key},s{n % 997},{note or f'{WORDS[n % 11]} {WORDS[n % 7]} {n % 9973}'},{n % 99991}.{n % 89:02},"
            f"20{10 + n % 13}-{1 + n % 12:02}-{1 + n % 23:02},{n & 1}")


def table(name, lines, header=HEADER, types=TYPES):
    path = Path(f"{name}.csv")
    if not path.exists():
        draft = path.with_suffix(".new")
        with draft.open("w", encoding="utf-8") as out:
            out.write(header + "\n")
            out.writelines(line + "\n" for line in lines(random.Random(name)))
        draft.rename(path)
    return {"file": str(path), "types": types}


def shuffled(rows, rng):
    return rng.sample(range(rows), rows)


def orders(rows, version=1):
    """Six columns and shuffled keys. Another version has the same keys and other values."""
    return table(f"orders-{rows}-{version}", lambda rng: (order(key, rng) for key in shuffled(rows, rng)))


def wide(rows):
    """200 columns, and as many cells as the orders."""
    def lines(rng):
        for key in shuffled(rows * 6 // 200, rng):
            yield f"{key}," + ",".join(str(rng.getrandbits(20)) if i % 2 else rng.choice(WORDS) for i in range(1, 200))
    return table(f"wide-{rows}", lines, WIDE_HEADER, {"id": "int", **{f"c{i}": "int" for i in range(1, 200, 2)}})


def long_text(rows):
    """Quoted notes of 10 KB with line breaks, and twice the bytes of the orders."""
    def lines(rng):
        for key in shuffled(rows // 100, rng):
            yield order(key, rng, '"' + ",\n".join(" ".join(rng.choices(WORDS, k=150)) for _ in range(10)) + '"')
    return table(f"long-{rows}", lines)


def text_keys(rows):
    return table(f"text-{rows}", lambda rng: (order(f"{rng.getrandbits(96):024x}", rng) for _ in range(rows)),
                 types=TYPES | {"id": "text"})


def repeated(rows, keys):
    return table(f"repeated-{rows}-{keys}", lambda rng: (order(rng.randrange(keys), rng) for _ in range(rows)))


def small_files(rows):
    """The orders in 1,000 files."""
    Path(f"parts-{rows}").mkdir(exist_ok=True)
    for part in range(1000):
        table(f"parts-{rows}/{part:03}", lambda rng: (order(key, rng) for key in range(part, rows, 1000)))
    return {"file": f"parts-{rows}/*.csv", "types": TYPES}


def json_files(count):
    """Gives a folder with one object in each file."""
    folder = Path(f"objects-{count}")
    folder.mkdir(exist_ok=True)
    for key in range(len(list(folder.iterdir())), count):
        (folder / f"{key}.json").write_text(json.dumps({"id": key, "note": WORDS[key % 11]}))
    return folder


def days(count):
    first = datetime.date(1900, 1, 1)
    return {"start": first, "end": first + datetime.timedelta(count - 1)}
