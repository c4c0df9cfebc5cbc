"""Makes short compressed clips with known bars from real footage, and lists them. usage: SCRIPT LIST

A scene yields, for each frame, a picture from 0 to 1 and the box (x, y, width, height) that must be kept.
"""

import json
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import cv2
import numpy as np

SAMPLES = Path("/usr/share/forensics-samples/original-files")

# The detector's constants were chosen on the first half alone.
HALVES = {
    "tuning": (
        "pic1/IMG-20191006-WA0002.jpg",
        "pic1/IMG_20200827_231612.jpg",
        "pic2/IMG_20200124_231153.jpg",
    ),
    "held out": (
        "movie1/VID_20191220_170832.mp4",
        "pic1/IMG_1054.JPG",
        "pic2/IMG_20191224_234846.jpg",
        "pic2/IMG_20200608_111614.jpg",
    ),
}

# The encoder's arguments, the depth and the range.
CODINGS = (
    ("-c:v libx264 -preset veryfast -crf 23", 8, "tv"),
    ("-c:v libx265 -preset superfast -crf 26 -x265-params log-level=none", 10, "tv"),
    ("-c:v mpeg2video -q:v 5", 8, "tv"),
    ("-c:v libx264 -preset veryfast -crf 30", 8, "tv"),
    ("-c:v libx264 -preset veryfast -crf 26", 8, "pc"),
)
PQ = ("-c:v libx265 -preset superfast -crf 24 -x265-params log-level=none -color_trc smpte2084", 10, "tv")
FRAMES = 12


@cache
def footage(path):
    """Some frames of a video, or one photograph, in gray."""
    video = cv2.VideoCapture(str(path))
    frames = []
    while len(frames) < 40 and (frame := video.read()[1]) is not None:
        gray = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        frames.append(
            cv2.resize(gray, (1280, 1280 * gray.shape[0] // gray.shape[1]), interpolation=cv2.INTER_AREA)
        )
    return frames


class Shoot:
    """One clip's footage, size and chance."""

    def __init__(self, path, size, seed):
        self.frames, self.size, self.random = footage(path), size, np.random.default_rng(seed)
        self.corner = self.random.uniform(0, 0.6, 2)
        self.whole = (0, 0, *size)

    def box(self, across, down, shift=0.5):
        """Of these shares of the frame, on no grid."""
        width, height = (round(side * share) for side, share in zip(self.size, (across, down), strict=True))
        return int((self.size[0] - width) * shift), int((self.size[1] - height) * shift), width, height

    def view(self, n, box):
        """A pan over the footage, between black bars."""
        x, y, width, height = box
        source = self.frames[n % len(self.frames)]
        zoom = 0.85 * min(source.shape[1] / width, source.shape[0] / height)
        seen = np.array([width * zoom, height * zoom]).astype(int)
        left, top = ((source.shape[::-1] - seen) * np.minimum(self.corner + n / 150, 1)).astype(int)
        frame = self.black()
        part = source[top : top + seen[1], left : left + seen[0]]
        frame[y : y + height, x : x + width] = (
            cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA) / 255
        )
        return frame

    def black(self):
        return np.zeros(self.size[::-1], np.float32)

    def write(self, frame, text, baseline, scale):
        """Centered and white. Gives the row below the ink."""
        scale *= self.size[1] / 360
        font = (cv2.FONT_HERSHEY_DUPLEX, scale)
        thickness = max(1, round(2 * scale))
        (width, _), _ = cv2.getTextSize(text, *font, thickness)
        ink = np.zeros(frame.shape, np.uint8)
        cv2.putText(ink, text, ((self.size[0] - width) // 2, baseline), *font, 255, thickness, cv2.LINE_AA)
        np.maximum(frame, ink / 255, out=frame)
        return int(np.flatnonzero(ink.any(axis=1)).max(initial=0)) + 1

    def grain(self, levels, shape=None):
        return self.random.standard_normal(shape or self.size[::-1], np.float32) * levels / 219


def boxed(across, down, shift=0.5, look=lambda frame: frame):
    def scene(shoot):
        box = shoot.box(across, down, shift)
        return ((look(shoot.view(n, box)), box) for n in range(FRAMES))

    return scene


def night(frame):
    return 0.2 * frame**2.2


def pq(frame):
    """With white at 100 cd/m2."""
    light = (frame**2.4 / 100) ** 0.1593
    return ((0.8359 + 18.8516 * light) / (1 + 18.6875 * light)) ** 78.8438


def fade(down):
    def scene(shoot):
        box = shoot.box(1, down)
        gains = np.interp(range(30), (1, 10, 14, 24, 29), (0, 1, 1, 0, 0))
        return ((gain * shoot.view(n, box), box) for n, gain in enumerate(gains))

    return scene


def title_card(down):
    def scene(shoot):
        box, (width, height) = shoot.box(1, down), shoot.size
        card = shoot.black()
        shoot.write(card, "THE LONG WINTER", height // 2, 1.8)
        card[height * 3 // 5 : height * 3 // 5 + 3, width // 10 : -width // 10] = 1
        yield from [(card, box)] * 8
        yield from ((shoot.view(n, box), box) for n in range(8 if down == 1 else 26))

    return scene


def credits(down):
    def scene(shoot):
        box = _, top, _, height = shoot.box(1, down)
        yield from ((shoot.view(n, box), box) for n in range(4))
        for n in range(26):
            frame = shoot.black()
            for line, job in enumerate(("Camera and lighting", "Sound", "Editing and colour", "Music")):
                shoot.write(frame, job, top + height * (4 + line) // 8 - 4 * n, 0.8)
            frame[:top] = frame[top + height :] = 0
            yield frame, box

    return scene


def tape(across, down):
    """Gray, noisy bars that brighten across the frame, with streaks and a soft edge."""

    def scene(shoot):
        box, (width, height) = shoot.box(across, down), shoot.size
        lift = shoot.random.uniform(0.04, 0.08) + np.add.outer(
            np.linspace(0, 0.015, height), np.linspace(0, 0.02, width)
        )
        for n in range(FRAMES):
            frame = cv2.GaussianBlur(shoot.view(n, box), (5, 1), 0.9) * 0.85 + lift
            yield frame + shoot.grain(3) + shoot.grain(0.7, (height, 1)), box

    return scene


def changing(*parts, look=lambda frame: frame):
    def scene(shoot):
        boxes = [shoot.box(across, down) for across, down, frames in parts for _ in range(frames)]
        return ((look(shoot.view(n, box)), box) for n, box in enumerate(boxes))

    return scene


def captions(shoot):
    """They come and go, and the room that they took stays theirs."""
    x, y, width, height = picture = box = shoot.box(1, 0.72)
    for n in range(40):
        frame = shoot.view(n, picture)
        if 4 <= n < 8 or n >= 36:
            box = x, y, width, shoot.write(frame, "Are you going, too?", y + height + y // 2, 0.6) - y
        yield frame, box


def logo(shoot):
    x, y, width, height = picture = shoot.box(0.75, 1)
    for n in range(FRAMES):
        frame = shoot.view(n, picture)
        cv2.circle(frame, (x // 2, height // 8), x // 4, 0.15, 3)
        left = int(np.flatnonzero(frame.any(axis=0))[0])
        yield frame, (left, y, x + width - left, height)


def vignette(frame):
    y, x = (np.linspace(-1.1, 1.1, side) for side in frame.shape)
    return frame * np.clip(1 - np.add.outer(y**2, x**2), 0, 1)


SCENES = {
    "letterbox": boxed(1, 0.744),
    "pillarbox": boxed(0.75, 1),
    "portrait": boxed(0.316, 1),
    "thin bars": boxed(1, 0.96),
    "both": boxed(0.75, 0.75),
    "off centre": boxed(1, 0.75, shift=0.25),
    "no bars": boxed(1, 1),
    "vignette": boxed(1, 1, look=vignette),
    "night": boxed(1, 1, look=night),
    "night letterbox": boxed(1, 0.744, look=night),
    "night pillarbox": boxed(0.75, 1, look=night),
    "pq letterbox": boxed(1, 0.744, look=pq),
    "fade": fade(1),
    "fade letterbox": fade(0.744),
    "title card": title_card(1),
    "title card letterbox": title_card(0.744),
    "credits": credits(1),
    "credits letterbox": credits(0.744),
    "tape letterbox": tape(1, 0.75),
    "tape pillarbox": tape(0.75, 1),
    "grows": changing((1, 0.744, 6), (1, 0.94, 4), (1, 1, 4)),
    "grows at night": changing((1, 0.744, 6), (1, 1, 6), look=night),
    "shrinks": changing((1, 1, 4), (1, 0.744, 24)),
    "captions": captions,
    "logo": logo,
}


def make(path, name, source, size, coding):
    arguments, depth, span = PQ if name.startswith("pq") else coding
    frames, boxes = zip(*SCENES[name](Shoot(source, size, zlib.crc32(path.name.encode()))), strict=True)
    black, swing = (16, 219) if span == "tv" else (0, 255)
    luma = np.clip(black + swing * np.stack(frames), 0, 255).reshape(len(frames), -1)
    levels = np.pad(luma, ((0, 0), (0, luma.shape[1] // 2)), constant_values=128) * (1 << depth - 8)
    layout, kind = ("yuv420p", "u1") if depth == 8 else ("yuv420p10le", "<u2")
    raw = f"-f rawvideo -pix_fmt {layout} -color_range {span} -s {size[0]}x{size[1]} -i -"
    command = f"/usr/bin/ffmpeg -v error -y {raw} {arguments} -threads 1 -color_range {span}".split()
    subprocess.run([*command, path], input=levels.round().astype(kind).tobytes(), check=True)
    return {"scene": name, "file": path.name, "depth": depth, "size": size, "boxes": boxes}


def main(listing, halves=HALVES, sizes=((640, 360), (720, 404)), takes=2):
    jobs = {}
    for half, sources in halves.items():
        for name in SCENES:
            for take in range(takes):
                n = len(jobs)
                path = listing.with_name(f"letterboxed-{n}.mkv")
                source = SAMPLES / sources[(n + n // (len(sources) * takes)) % len(sources)]
                jobs[path] = half, (path, name, source, sizes[take % len(sizes)], CODINGS[n % len(CODINGS)])
    with ThreadPoolExecutor(2) as pool:
        listing.write_text(
            json.dumps(list(pool.map(lambda job: {"half": job[0], **make(*job[1])}, jobs.values())))
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
