"""IfcClash's intersections, from the files on.

The job and the answer are described in contenders/styk/src/clash.rs.
"""

import logging
import multiprocessing
import sys

from protocol import Job, modules, read_job, serve

(ifcclash,) = modules("ifcclash.ifcclash")


def sources(job: Job, name: str) -> list[dict[str, str]]:
    return [{"file": path} for path in job[name].astype("u1").tobytes().decode().splitlines()]


def count_clashes(job: Job) -> int:
    settings = ifcclash.ClashSettings()
    settings.logger = logging.getLogger("ifcclash")
    clasher = ifcclash.Clasher(settings)
    sides = {"a": sources(job, "files"), "b": sources(job, "against")}
    options = {"name": "", "mode": "intersection", "tolerance": job["touch"][0], "check_all": True}
    clasher.clash_sets = [sides | options]
    clasher.clash()
    return len({frozenset(pair.split("-")) for pair in clasher.clash_sets[0]["clashes"]})


def main() -> None:
    # It has no other setting for the threads that it meshes on.
    multiprocessing.cpu_count = lambda: 1
    job = read_job(sys.argv[2])
    serve(lambda _: [count_clashes(job)])


if __name__ == "__main__":
    main()
