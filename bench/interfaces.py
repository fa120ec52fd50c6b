"""Runs one job through each interface that users call, and gives the seconds of the whole process.

A job is its list of steps, as a job file has them. An interface that cannot say a job gives None.
"""
import functools
import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SLUICE = os.environ.get("SLUICE", ROOT / "sluice")
HEAP = "-Xmx512m"


def timed(*command, stdout=subprocess.DEVNULL):
    start = time.monotonic()
    done = subprocess.run(list(map(str, command)), stdout=stdout, stderr=subprocess.PIPE, text=True,
                          env={**os.environ, "JAVA_OPTS": f"{HEAP} {os.environ.get('JAVA_OPTS', '')}",
                               "SLUICE_HOME": ".sluice"})
    if done.returncode:
        raise SystemExit(f"{command}: {done.stderr[-600:]}")
    return time.monotonic() - start


def yaml(steps):
    Path("job.yaml").write_text(json.dumps({"steps": steps}))
    return timed(SLUICE, "run", "job.yaml")


def copy(steps):
    """It has no steps between read and write, and infers the types that the other interfaces are told."""
    if len(steps) != 2:
        return None
    read, write = dict(steps[0]["read"]), dict(steps[1]["write"])
    read.pop("types", None)
    flags = []
    for side, options in ("read", read), ("write", write):
        for name, value in options.items():
            if name in ("table", "mode", "key"):
                flags.append(f"--{name}={','.join(value) if name == 'key' else value}")
            elif isinstance(value, dict):
                flags += [f"--{side}={name}.{key}={each}" for key, each in value.items()]
            elif name not in ("file", "db"):
                flags.append(f"--{side}={name}={str(value).lower()}")
    return timed(SLUICE, "copy", *(place.get("file") or place["db"] for place in (read, write)), *dict.fromkeys(flags))


def java(steps):
    return program("Built", json.dumps(steps))


def program(name, *arguments):
    """A class of bench/java, in a JVM with no options but the heap. Needs mvn install."""
    return timed("java", HEAP, "-cp", class_path(), f"dev.sluice.bench.{name}", *arguments)


@functools.cache
def class_path():
    target = ROOT / "bench/java/target"
    timed("mvn", "-B", "-q", "-f", target.parent, "compile", "dependency:build-classpath",
          f"-Dmdep.outputFile={target}/classpath")
    return f"{target}/classes:{(target / 'classpath').read_text()}"


def xml(language, *parts):
    """A BiSight job, whose parts are classes with their arguments: as "xml", or as the "yaml" that `convert` gives."""
    def element(name, arguments):
        role = next(role for role in ("Extractor", "Transformer", "Loader") if name.endswith(role))
        return (f"<{role.lower()}><class>BiSight\\Etl\\{role}\\{name}</class>"
                + "".join(f'<argument name="{key}">{value}</argument>' for key, value in arguments.items())
                + f"</{role.lower()}>")

    Path("job.xml").write_text('<job name="bench">' + "".join(element(*part) for part in parts) + "</job>")
    if language == "yaml":
        with open("job.yaml", "w") as converted:
            timed(SLUICE, "convert", "job.xml", stdout=converted)
    return timed(SLUICE, "run", f"job.{language}")
