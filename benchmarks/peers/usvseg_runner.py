"""Run USVSEG with its GUI's defaults: `usvseg_runner.py FOLDER OUT.csv`, in its own environment.

It writes `file,start_s,end_s`. Its clip, image and trace files are turned off, to its advantage.
"""

import csv
import sys
import tempfile
from pathlib import Path

import usvseg

GUI_DEFAULTS = {
    "fftsize": 512,
    "timestep": 0.0005,
    "freqmin": 30000.0,
    "freqmax": 120000.0,
    "threshval": 4.5,
    "durmin": 0.005,
    "durmax": 0.3,
    "gapmin": 0.03,
    "margin": 0.015,
    "readsize": 10.0,
    "imagetype": 0,
    "mapL": 1000.0,
    "mapH": 6000.0,
    "bandwidth": 9,
    "liftercutoff": 3,
}
NO_EXTRA_FILES = {"wavfileoutput": False, "imageoutput": False, "traceoutput": False}


def main(folder: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, out.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["file", "start_s", "end_s"])
        table = Path(scratch) / "calls.csv"
        for path in sorted(folder.glob("*.wav")):
            usvseg.proc_wavfile(GUI_DEFAULTS | NO_EXTRA_FILES, str(path), str(table), scratch)
            with table.open(newline="") as found:
                writer.writerows([path.name, r["start"], r["end"]] for r in csv.DictReader(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
