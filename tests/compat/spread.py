"""Seeded flags, and seeded campaigns full of what trips a tokeniser, to run beside the script."""

ODD_WORDS = (
    b"the of a it was is The OF children child went go Running runs ran ponies pony better well "
    b"mice mouse accidental environmental agreement yearly dying skies owl owls hunt hunted barn "
    b"night U.S.-led it's don't e.g. $5 1,000 3.5% 0 - -- ... ?! well-known -x x- a_b &amp; > nil "
    b"caf\xe9 caf\xc3\xa9s \xc3\x89tude \xe2\x80\x9cowl\xe2\x80\x9d \xa0 \x85 "
    b"\x1c \x00 \xe2\x84\xaa"
).split(b" ")
GAPS = [b" "] * 12 + [b"  ", b"\t", b"\r", b"\x0b", b"\x0c", b"\xc2\xa0", b""]
BE_MODES = ("H", "HM", "HM1", "HMR", "HMR1", "HMR2")


def random_flags(rng, elements=False, scale=1):
    """`scale` stretches the length limits, for longer texts."""
    words, size = rng.randint(1, 14) * scale, rng.randint(1, 80) * scale
    unigrams = rng.sample(["-u", "-U"], rng.randint(0, 2))
    choices = [
        (0.5, ["-m"]),
        (0.4, ["-s"]),
        (0.8, ["-d"]),
        (0.4, ["-f", rng.choice("ABB")]),
        (0.4, ["-t", rng.choice("0112")]),
        (0.4, ["-p", rng.choice(["0", "0.2", ".75", "1"])]),
        (0.5, ["-c", rng.choice(["0", "50", "90", "97.5", "99", "100"])]),
        (1.0, ["-r", rng.choice(["1", "2", "7", "20", "33", "100"])]),
        (0.6, rng.choice([["-l", str(words)], ["-b", str(size)]])),
    ]
    if elements:
        choices.append((1.0, ["-3", rng.choice(BE_MODES)]))
    else:
        choices += [
            (0.8, ["-n", rng.choice("1224")]),
            (0.2, ["-x", "-n1"]),
            (0.5, ["-w", rng.choice(["1.2", "1.20", "1", "2", "1.5", "0.8"])]),
            (0.6, ["-2", rng.choice(["-1", "0", "2", "4"]), *unigrams]),
        ]
    rng.shuffle(choices)
    return [flag for chance, flags in choices if rng.random() < chance for flag in flags]


def write_config(path, evals, form, peer_root=".", model_root="."):
    """`evals` holds (name, {system: file}, [model files])."""
    parts = [
        f'<EVAL ID="{name}">\n<PEER-ROOT>\n{peer_root}\n</PEER-ROOT>\n'
        f'<MODEL-ROOT>{model_root}</MODEL-ROOT>\n<INPUT-FORMAT TYPE="{form}"/>\n<PEERS>\n'
        + "".join(f'<P ID="{system}">{file}</P>\n' for system, file in peers.items())
        + "</PEERS>\n<MODELS>\n"
        + "".join(f'<M ID="{at}">{file}</M>\n' for at, file in enumerate(models))
        + "</MODELS>\n</EVAL>\n"
        for name, peers, models in evals
    ]
    path.write_text(f'<ROUGE-EVAL version="1.0">\n{"".join(parts)}</ROUGE-EVAL>\n')
    return path


def _phrase(rng, words, most):
    pieces = [rng.choice(words) + rng.choice(GAPS) for _ in range(rng.randint(0, most))]
    text = rng.choice([b""] * 4 + GAPS[-8:]) + b"".join(pieces)
    return text.rstrip() if rng.random() < 0.7 else text


def _line(rng, words, form):
    if form == "SIMPLE":
        head, modifier = (rng.choice([b"nil", b"nils", _phrase(rng, words[:3], 2)]) for _ in "hm")
        return b"|".join([head, modifier, rng.choice([b"nil", b"NIL", b"obj", b"runs"])])
    text = _phrase(rng, words, 9)
    if form == "SEE":
        start = rng.choice([b'<a name="1">', b'<a size="9" name="12">', b' <a name="1">'])
        return start + b'[1]</a> <a href="#1" id=1>' + text + rng.choice([b"</a>", b"<b>owl", b""])
    return b'<S SNTNO="2a">' + text + rng.choice([b"</S>"] * 5 + [b""]) if form == "ISI" else text


def odd_campaign(rng, folder, form):
    """Write the files and an XML configuration, and return its path."""
    words = rng.sample(ODD_WORDS, rng.choice([6, 12, 30]))
    start = {
        "SEE": b'<a name="1">[1]</a> <a href="#1" id=1>q1</a>\n',
        "ISI": b'<S SNTNO="1">q1</S>\n',
        "SPL": b"q1 ",
    }.get(form, b"")
    for name in [f"{side}{at}" for side in "pm" for at in range(8)]:
        end = rng.choice([b"\n", b"\n", b"\r\n"])
        lines = [_line(rng, words, form) for _ in range(rng.randint(0, 6))]
        text = end.join(lines) + (end if lines and rng.random() < 0.7 else b"")
        # Most models get a word that no flag removes, as the script's ROUGE-W dies without one.
        (folder / name).write_bytes(
            start + text if name[0] == "m" and rng.random() < 0.97 else text
        )
    evals = [
        (
            name,
            {system: f"p{rng.randrange(8)}" for system in rng.sample(["2", "10", "b", "A"], 3)},
            [f"m{rng.randrange(8)}" for _ in range(rng.randint(1, 4))],
        )
        for name in rng.sample(["1", "2", "9", "10", "33x", "D1", "D10", "D2", "-a", "z"], 7)
    ]
    return write_config(folder / "config.xml", evals, form)


def sl2003_config(rng, data, path, topics=5, systems=2):
    """Some of the sample campaign, whose files are SEE."""
    folder = data / "sl2003"
    names = sorted(file.name.split(".") for file in (folder / "systems").iterdir())
    chosen = rng.sample(sorted({name[4] for name in names}), systems)
    evals = [
        (
            number,
            {system: f"SL.P.10.R.{system}.{topic}.html" for system in chosen},
            sorted(file.name for file in (folder / "models").glob(f"*.{topic}.html")),
        )
        for number, topic in enumerate(rng.sample(sorted({name[5] for name in names}), topics), 8)
    ]
    return write_config(path, evals, "SEE", folder / "systems", folder / "models")


def duc_list(rng, data, path, elements=False, evals=2):
    """A `-z` list of some DUC 2006 peers, or of their Basic Elements."""
    sides = ("be/BEpeers", "be/BEmodels") if elements else ("peers", "models")
    peers, models = (data / "duc2006" / side for side in sides)
    lines = [
        [peer, *rng.sample(sorted(models.glob(peer.name[:5] + ".*")), 2)]
        for peer in rng.sample(sorted(peers.iterdir()), evals)
    ]
    path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    return path
