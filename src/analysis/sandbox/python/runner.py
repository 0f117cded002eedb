"""Reads a job from the input, runs its code, and writes what the code showed, or how it failed, as JSON."""

import base64
import datetime as dt
import io
import json
import os
import re
import sys
import traceback
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd

FONTS = ["Noto Sans SC", "DejaVu Sans"]
FIGURE_PIXELS = 1200
WHOLE = re.compile(r"-?\d+")

tables = []
charts = []
figures = []


def main():
    # What the code prints joins its errors, away from the reply.
    pipe = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    warnings.simplefilter("ignore")
    print("started", file=pipe, flush=True)
    try:
        run(json.loads(sys.stdin.buffer.readline()))
        reply = json.dumps({"tables": tables, "charts": charts}, allow_nan=False)
    except BaseException as error:
        reply = json.dumps({"tables": [], "charts": [], "failure": failure_of(error)})
    pipe.write(reply)
    pipe.flush()
    # Threads that the code left would hold up an orderly exit.
    os._exit(0)


def run(job):
    results = job["inputs"]
    code = compile(job["code"], "<code>", "exec")
    names = {
        "__name__": "__main__",
        "pd": pd,
        "np": np,
        "inputs": {name: frame_of(result, False) for name, result in results.items()},
        "exact": lambda name: frame_of(results[name], True),
        "show_table": show_table,
        "show_chart": show_chart,
    }
    if re.search(r"matplotlib|\bplt\b|\.(plot|hist|boxplot)\b", job["code"]):
        names["plt"] = watch_figures()
    try:
        exec(code, names)
    except SystemExit as ending:
        if ending.code:
            raise
    charts.extend({"png": png_of(figure)} for figure in figures if figure.axes)


def failure_of(error):
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == "<code>"]
    if isinstance(error, SyntaxError) and error.filename == "<code>":
        lines = [error.lineno or 1]
    kinds = [kind.__name__[:50] for kind in type(error).__mro__]
    return {"kinds": kinds[:20], "message": str(error)[:500], "lines": lines[-3:]}


# Results in


def frame_of(result, exact):
    columns = result["columns"]
    series = [series_of([row[i] for row in result["rows"]], column["type"], exact) for i, column in enumerate(columns)]
    return pd.DataFrame(dict(enumerate(series))).set_axis([column["name"] for column in columns], axis=1)


def series_of(cells, kind, exact):
    try:
        if kind == "number":
            return numbers_of(cells, exact)
        if kind == "boolean":
            flags = [{"true": True, "false": False, None: None}[cell] for cell in cells]
            return pd.Series(flags, dtype="boolean" if None in flags else bool)
        if kind in ("date", "datetime"):
            return moments_of(cells)
    except (ArithmeticError, KeyError, ValueError):
        # SQLite lets any text into any column, and MySQL has a day 0000-00-00.
        pass
    return pd.Series(cells, dtype=object)


def numbers_of(cells, exact):
    """Numpy's types where they hold the values, and Python's own where they would change them."""
    known = [cell for cell in cells if cell is not None]
    if all(WHOLE.fullmatch(cell) for cell in known):
        small = all(len(cell) < 16 for cell in known)
        gaps = len(known) < len(cells)
        dtype = object if not small or (gaps and exact) else float if gaps else "int64"
        return pd.Series([cell and int(cell) for cell in cells], dtype=dtype)
    if not exact and all(len(cell) < 16 or float_holds(cell) for cell in known):
        return pd.Series([cell and float(cell) for cell in cells], dtype=float)
    return pd.Series([cell and Decimal(cell) for cell in cells], dtype=object)


def float_holds(cell):
    """To six places: the twenty that end an average in PostgreSQL are no reason to give up numpy."""
    return abs(Decimal(repr(float(cell))) - Decimal(cell)) < Decimal("0.0000005")


def moments_of(cells):
    moments = np.array([cell or "NaT" for cell in cells], dtype="datetime64[us]")
    # Pandas counts nanoseconds, which do not reach the 9999-12-31 that stands for "never".
    if ((moments < np.datetime64("1678")) | (moments >= np.datetime64("2262"))).any():
        return pd.Series(moments.tolist(), dtype=object)
    return pd.Series(moments.astype("datetime64[ns]"))


# Tables and charts out


def show_table(name, data):
    frame = flat(data)
    columns = [column_of(frame.iloc[:, i].tolist()) for i in range(frame.shape[1])]
    heads = [{"name": head, "type": kind} for head, (kind, _) in zip(frame.columns, columns)]
    tables.append({"name": str(name), "columns": heads, "rows": list(zip(*(cells for _, cells in columns)))})


def show_chart(spec, data=None):
    if data is not None:
        spec = {**spec, "data": {"values": flat(data).to_dict("records")}}
    charts.append({"spec": plain(spec)})


def flat(data):
    """A frame with its index among its columns, unless the index only numbers the rows."""
    if isinstance(data, dict) and not any(pd.api.types.is_list_like(value) for value in data.values()):
        data = [data]
    frame = data.to_frame("value") if isinstance(data, pd.Series) and data.name is None else pd.DataFrame(data)
    index = frame.index
    if index.names != [None] or not pd.api.types.is_integer_dtype(index.dtype):
        frame = frame.reset_index(allow_duplicates=True)
    parts = [head if isinstance(head, tuple) else (head,) for head in frame.columns]
    return frame.set_axis([" ".join(filter(None, (cell_of(part)[1] for part in head))) for head in parts], axis=1)


def column_of(values):
    cells = [cell_of(value) for value in values]
    kinds = {kind for kind, _ in cells} - {None}
    if kinds == {"date", "datetime"}:
        return "datetime", [f"{text} 00:00:00" if kind == "date" else text for kind, text in cells]
    return kinds.pop() if len(kinds) == 1 else "text", [text for _, text in cells]


def cell_of(value):
    if isinstance(value, str):
        return "text", value
    if isinstance(value, (bool, np.bool_)):
        return "boolean", "true" if value else "false"
    if pd.isna(value) is True:
        return None, None
    if isinstance(value, (int, float, Decimal, np.integer, np.floating)) and not isinstance(value, np.timedelta64):
        number = Decimal(str(value))
        # As in SQL here, a division by zero has no value.
        if not number.is_finite():
            return None, None
        text = format(number if number else abs(number), "f")
        return "number", text if isinstance(value, Decimal) else text.removesuffix(".0")
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    if isinstance(value, dt.datetime):
        text = value.replace(tzinfo=None).isoformat(" ")
        return ("date", text[:10]) if text[11:] == "00:00:00" else ("datetime", text.rstrip("0") if "." in text else text)
    return "date" if isinstance(value, dt.date) else "text", str(value)


def plain(value):
    if isinstance(value, pd.DataFrame):
        value = flat(value).to_dict("records")
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if pd.api.types.is_list_like(value):
        return [plain(item) for item in value]
    kind, text = cell_of(value)
    return float(text) if kind == "number" else text == "true" if kind == "boolean" else text


# Figures


def watch_figures():
    """Keeps each figure as it is made, so that one which the code saves and closes is shown all the same."""
    import matplotlib.pyplot as plt

    plt.rcParams.update({"font.family": FONTS, "font.size": 11, "figure.figsize": (6, 3.8)})
    create = plt.Figure.__init__

    def keep(figure, *args, **options):
        create(figure, *args, **options)
        figures.append(figure)

    plt.Figure.__init__ = keep
    return plt


def png_of(figure):
    from matplotlib import rcParams, text

    # Code often asks for SimHei, or a style with a font of its own, and Chinese would come out as boxes.
    rcParams["font.family"] = FONTS
    for label in figure.findobj(text.Text):
        label.set_fontfamily(FONTS)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=FIGURE_PIXELS / max(figure.get_size_inches()), bbox_inches="tight")
    return base64.b64encode(png.getvalue()).decode()


main()
