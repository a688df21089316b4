"""snplearn example"""

from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.simulate.example import FILES, write_example


def main(folder: Path) -> None:
    for path in filter(Path.exists, (folder / name for name in FILES)):
        raise InputError(f"{path} exists already. Name another folder.")
    write_example(folder)
    print(f"Wrote simulated people, none of them real, to {folder}: {', '.join(FILES)}.")
