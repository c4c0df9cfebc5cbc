"""HDR in double precision, from the published formulas. Arrays end in an axis of three components."""

import numpy as np

BT709_LUMA = np.array([0.2126, 0.7152, 0.0722])
BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593])
# ITU-R BT.2087
BT709_TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
M1, M2, C1, C2, C3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
HLG_A, HLG_B, HLG_C = 0.17883277, 0.28466892, 0.55991073


def encode_pq(nits):
    power = (np.asarray(nits) / 10000) ** M1
    return ((C1 + C2 * power) / (1 + C3 * power)) ** M2


def decode_pq(signal):
    power = np.clip(signal, 0, 1) ** (1 / M2)
    return 10000 * (np.maximum(power - C1, 0) / (C2 - C3 * power)) ** (1 / M1)


def encode_hlg(nits):
    scene = nits / 1000 * np.maximum(nits @ BT2020_LUMA / 1000, 1e-12)[..., None] ** (-0.2 / 1.2)
    return np.where(
        scene <= 1 / 12, np.sqrt(3 * scene), HLG_A * np.log(np.maximum(12 * scene - HLG_B, 1e-9)) + HLG_C
    )


def convert_to_yuv(rgb, luma_weights):
    """Limited range, on the 8-bit scale."""
    luma = rgb @ luma_weights
    cb, cr = ((rgb[..., i] - luma) / (2 * (1 - luma_weights[i])) for i in (2, 0))
    return np.stack([16 + 219 * luma, 128 + 224 * cb, 128 + 224 * cr], -1)


def evaluate_hable(x):
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3


def evaluate_mobius(x, peak, knee):
    a = -knee * knee * (peak - 1) / (knee * knee - 2 * knee + peak)
    b = (knee * knee - 2 * knee * peak + peak) / (peak - 1)
    return np.where(x <= knee, x, (b + knee) ** 2 / (b - a) * (x + a) / (x + b))


def evaluate_bt2390(nits, peak, knee_offset):
    """From nits to nits, for a display from 0.203 to 203 nits."""
    top = encode_pq(peak)
    black, white = encode_pq(0.203) / top, encode_pq(203) / top
    knee = (1 + knee_offset) * white - knee_offset
    e = np.minimum(encode_pq(nits) / top, 1)
    t = (e - knee) / (1 - knee)
    spline = (
        (2 * t**3 - 3 * t**2 + 1) * knee + (t**3 - 2 * t**2 + t) * (1 - knee) + (3 * t**2 - 2 * t**3) * white
    )
    e = np.where(e < knee, e, spline)
    return decode_pq((e + black * (1 - e) ** 4) * top)


def apply_curve(name, nits, peak, parameter=None):
    """Returns a fraction of white."""
    if name == "bt2390":
        return np.minimum(evaluate_bt2390(nits, peak, parameter or 1) / 203, 1)
    x, peak = nits / 100, peak / 100
    offset = (1 - (parameter or 0.5)) / (parameter or 0.5)
    curves = {
        "none": lambda: x,
        "clip": lambda: x * (parameter or 1),
        "linear": lambda: x * (parameter or 1) / peak,
        "gamma": lambda: (np.maximum(x, 0.05) / peak) ** (1 / (parameter or 1.8)) * np.minimum(x / 0.05, 1),
        "reinhard": lambda: x / (x + offset) * (peak + offset) / peak,
        "hable": lambda: evaluate_hable(x) / evaluate_hable(peak),
        "mobius": lambda: evaluate_mobius(x, peak, parameter or 0.3),
    }
    return np.clip(curves[name](), 0, 1)


def encode_bt1886(light, black=0.0):
    lift = black ** (1 / 2.4)
    return np.clip((np.clip(light, 0, 1) ** (1 / 2.4) - lift) / (1 - lift), 0, 1)
