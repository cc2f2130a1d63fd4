"""HDF5 files: groups are read as structs, and attributes as the settings beside a signal."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import h5py

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import statements_of
from engine.reading.formats.measurements import ITSELF
from engine.reading.formats.pandas_frames import frame_channels, is_frame
from engine.reading.formats.variables import channels_in

_OPEN_ELSEWHERE = re.compile("unable to lock|already open for", re.I)


def read_hdf5(path: Path, control: Control) -> list[Channel]:
    with opened(path) as file:
        groups = {"": _attributes(file)}
        for name, item in checked_items(file).items():
            control.check()
            parent, _, own = name.rpartition("/")
            if parent not in groups:
                continue  # it is a part of a data frame
            if is_frame(item):
                groups[parent][own] = frame_channels(item)
            elif isinstance(item, h5py.Group):
                groups[parent][own] = groups[name] = _attributes(item)
            elif isinstance(item, h5py.Dataset) and item.size:
                groups[parent][own] = _variable(item)
    return channels_in(groups[""])


def opened(path: Path) -> h5py.File:
    try:
        return h5py.File(path, "r")
    except OSError as error:
        if not _OPEN_ELSEWHERE.search(str(error)):
            raise
        raise InputError(
            phrase("The file is still open in the program that writes it, or that program never closed it."),
            phrase("Stop the recording or close the file there, and try again."),
        ) from error


def checked_items(file: h5py.File) -> dict[str, Any]:
    """Return every group and dataset by path, parents first. Refuse external data and oversized files."""
    links: dict[str, Any] = {}
    file.visititems_links(links.__setitem__)
    # A soft link only gives a second name to something else.
    items = {name: file[name] for name, link in links.items() if isinstance(link, h5py.HardLink)}
    datasets = [item for item in items.values() if isinstance(item, h5py.Dataset)]
    if any(isinstance(link, h5py.ExternalLink) for link in links.values()) or any(
        each.external or each.is_virtual for each in datasets
    ):
        raise InputError(
            phrase("The file refers to data outside itself."), phrase("Save it again with the data inside.")
        )
    limits.check_values(sum(each.size or 0 for each in datasets))
    limits.check_unpacked(sum(each.nbytes for each in datasets if each.size))
    for dataset in datasets:
        _check_filters(dataset)
    return items


def _variable(dataset: h5py.Dataset) -> Any:
    if h5py.check_string_dtype(dataset.dtype):
        return dataset.asstr(errors="replace")[()]
    values, attributes = dataset[()], _attributes(dataset)
    if dataset.size > 1:
        return {ITSELF: values, **attributes}
    # A setting, such as a rate, may have its unit beside it.
    texts = dict(statements_of({ITSELF: values, **attributes}))
    return f"{texts.get(ITSELF, '')} {texts.get('unit') or texts.get('units', '')}"


def _check_filters(dataset: h5py.Dataset) -> None:
    layout = dataset.id.get_create_plist()
    for code, _, _, name in map(layout.get_filter, range(layout.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            cause = phrase("“{name}” is compressed with {filter}, which BearingLab cannot unpack.")
            named = name.decode(errors="replace").split(";")[0] or str(code)
            raise InputError(
                cause.given(name=dataset.name, filter=named),
                phrase("Save it again with gzip compression, or with none."),
            )


def _attributes(item: Any) -> dict[str, Any]:
    """Return the attributes, except numeric arrays, which would look like signals, and types h5py lacks."""
    found = {}
    for key in item.attrs:
        with suppress(OSError, TypeError):
            value = item.attrs[key]
            if getattr(value, "size", 1) == 1 or (getattr(value, "size", 0) and value.dtype.kind in "OSU"):
                found[key] = value
    return found
