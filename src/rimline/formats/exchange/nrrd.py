"""An NRRD label volume on the source's own grid, written a slice at a time."""

from __future__ import annotations

import gzip
from pathlib import Path

import nrrd

from rimline.formats.exchange.job import Job
from rimline.formats.exchange.label_images import read_labels, voxel_bytes, voxel_grid, voxel_sizes

read = read_labels


def write(job: Job, path: Path) -> None:
    # pynrrd's own writer wants the whole volume in memory, twice.
    grid = voxel_grid(job.stack)
    fields = {
        "type": job.label_type.name,
        "dimension": "3",
        "sizes": nrrd.format_number_list(grid.shape),
        "kinds": "domain domain domain",
        "endian": "little",
        "encoding": "gzip",
    }
    if grid.affine is not None:
        fields["space"] = "left-posterior-superior"
        fields["space directions"] = nrrd.format_matrix(grid.affine[:3, :3].T)
        fields["space origin"] = nrrd.format_vector(grid.affine[:3, 3])
        fields["space units"] = '"mm" "mm" "mm"'
    elif sizes := voxel_sizes(job.stack):
        fields["spacings"] = nrrd.format_number_list(sizes)
        fields["units"] = '"mm" "mm" "mm"'
    lines = ["NRRD0004", *(f"{key}: {value}" for key, value in fields.items()), "", ""]
    path.write_bytes("\n".join(lines).encode())
    with gzip.open(path, "ab", 3) as file:
        for plane in voxel_bytes(job):
            file.write(plane)
