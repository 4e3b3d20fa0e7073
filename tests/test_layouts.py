"""Whose work is it? Two people are never one row, and one person is never two."""

import os
import sys

import pytest
import yaml
from handed_in import write, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from lstm_da.course.exercises import LESSONS
from lstm_da.course.grading import export
from lstm_da.course.grading.export import File, list_files
from lstm_da.course.grading.submissions import find_students

NAMES = [
    *("Ann Roe", "Ann Lee", "Bo Roe", "Ann", "Wei Li", "Li Wei", "A Smith", "B Smith", "Zoë Ng"),
    *(
        "Jo New",
        "Jo Old",
        "Sam O'Neil",
        "Ann-Marie van Dam",
        "李伟",
        "Max Late",
        "Student 1",
        "Student 2",
    ),
]
# From a person's name, number and login, the upload's number, and the name of their file.
LAYOUTS = {
    "Canvas": "{squeezed}_{id}_{upload}_{file}",
    "Canvas, late": "{squeezed}_LATE_{id}_{upload}_{file}",
    "Canvas, zips": "{squeezed}_{id}_{upload}_work.zip/{file}",
    "Moodle": "{name}_{id}_assignsubmission_file_/{file}",
    "Moodle, flat": "{name}_{id}_assignsubmission_file_{file}",
    "Blackboard": "Lab work_{login}_attempt_2027-01-{day}-10-00-00_{file}",
    "Blackboard, underscores": "HW_2_{login}_attempt_2027-01-{day}-10-00-00_{file}",
    "Brightspace": "{id}-555 - {name} - Jan {day}, 2027 905 PM - {file}",
    "Brightspace, folders": "{id}-555 - {name} - Jan {day}, 2027 905 PM/{file}",
    "Gradescope": "submission_{upload}/{file}",
    "GitHub Classroom": "gates-submissions/gates-{login}/tutorials/{file}",
    "nbgrader": "submitted/{login}/ps{day}/{file}",
    "nbgrader, exchange": "{login}+ps1+2027-01-{day} 10:00:00.0 UTC/{file}",
    "a folder for each student": "{name}/{file}",
    "a folder for each student, deep": "{name}/lstm-da-main/tutorials/{file}",
    "a folder for each student, zips": "{name}.zip/{file}",
    "loose files": "{name} - {lesson}.ipynb",
    "loose files, name last": "Copy of {lesson}_{name} ({day}).ipynb",
}
FILES = [
    "{lesson}.ipynb",
    "Copy of {lesson}.ipynb",
    "{lesson} (1).ipynb",
    "{name} {lesson}.ipynb",
    "{lesson}_final.ipynb.json",
    "cs_101_2027_{lesson}.ipynb",
]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("layouts")


@settings(max_examples=300)
@given(st.data())
def test_no_mix_of_layouts_and_names_merges_or_splits_students(scratch, data):
    layout = data.draw(st.sampled_from(list(LAYOUTS)))
    # Only a site can tell namesakes apart, unless they are in different sections.
    by_name = "{name}" in LAYOUTS[layout] and "{id}" not in LAYOUTS[layout]
    wrapper = data.draw(st.sampled_from(["", "export/", "Week 3/", "NLP 2027/", "a.zip/class/"]))
    sections = data.draw(st.sampled_from([[""], ["section_A/", "section_B/"], ["Mon/", "Thu/"]]))
    rooms = [
        data.draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=4, unique=by_name))
        for _ in sections
    ]
    people = [(place, name) for place, room in zip(sections, rooms, strict=True) for name in room]

    owner, listings = {}, {}
    for number, (section, name) in enumerate(people):
        extra = data.draw(st.lists(st.sampled_from(list(LESSONS)[3:]), max_size=2, unique=True))
        for day, lesson in enumerate(["03_one_step", *extra], 10):
            facts = {"name": name, "lesson": lesson, "day": day, "id": 7000 + number}
            facts["upload"] = 90000 + len(owner)
            facts["squeezed"] = "".join(filter(str.isalpha, name.lower()))
            facts["login"] = f"{name.lower().replace(' ', '_')}{number}"
            facts["file"] = data.draw(st.sampled_from(FILES)).format(**facts)
            owner[wrapper + section + LAYOUTS[layout].format(**facts)] = number
            listing = listings.setdefault(wrapper + section, {})
            who = {":name": name, ":sid": str(facts["id"])}
            listing[f"submission_{facts['upload']}"] = {":submitters": [who]}
    files = [File(tuple(path.split("/"))) for path in owner]
    for number, (folder, listing) in enumerate(listings.items() if layout == "Gradescope" else []):
        (path := scratch / f"{number}.yml").write_text(yaml.dump(listing))
        files.append(File(tuple(f"{folder}submission_metadata.yml".split("/")), path))

    found = find_students(files)
    owners = [{owner[claim.file.name] for claim in student.claims} for student in found.students]
    assert sorted(map(sorted, owners)) == [[number] for number in range(len(people))]
    assert len({student.name for student in found.students if student.known}) == len(people)
    assert found.layout == layout.partition(",")[0]


def students_in(*paths):
    """Each row's name and how many files it has. A path with no ending is a notebook's."""
    names = (path if "." in path[-5:] else f"{path}.ipynb" for path in paths)
    students = find_students([File(tuple(name.split("/"))) for name in names]).students
    return {"?" * (not s.known) + s.name.removesuffix(".ipynb"): len(s.claims) for s in students}


L3, L4 = "03_one_step", "04_through_time"
SENT = "attempt_2027-01-01-10-00-00"


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["roe_1234_56789_x", "roe_4321_56790_x"], {"roe 1234": 1, "roe 4321": 1}),
        (["roe_1234_5678_a", "roe_1234_5679_hw/b", "bo_1235_link.html"], {"bo": 1, "roe": 2}),
        (["ann_1234_5678_a", "bo_1235_5679_a", "stray"], {"ann": 1, "bo": 1, "?stray": 1}),
        (["ann/cs_101_2027_x", "bo/cs_101_2027_x"], {"ann": 1, "bo": 1}),
        (["Al/al_101_501_x", "Bo/bo_102_502_x", "Cy/x"], {"Al": 1, "Bo": 1, "Cy": 1}),
        (["al_101_501_x", L3, f"{L3} 2"], {"al": 1, f"?{L3}": 1, f"?{L3} 2": 1}),
        ([f"s_{L3}_1", f"s_{L3}_2", "lstm_step"], {"s 1": 1, "s 2": 1, "?lstm_step": 1}),
        (["first/al_101_501_x", "late/al_101_502_x"], {"al": 2}),
        (["cs_101_2027_ann", "cs_101_2027_bo"], {"cs_101_2027_ann": 1, "cs_101_2027_bo": 1}),
        ([f"Lab 1_a_roe_{SENT}_x", f"Lab 1_a_lee_{SENT}_x"], {"a_lee": 1, "a_roe": 1}),
        ([f"Lesson 3_ann_{SENT}_x", f"Lesson 4_ann_{SENT}_x"], {"ann": 2}),
        ([f"Intro_NLP_ann_{SENT}_x", f"Intro_NLP_bo_{SENT}_x"], {"ann": 1, "bo": 1}),
        (["week 1/Al_7_assignsubmission_file/a", "week 2/Al_9_assignsubmission_file/b"], {"Al": 2}),
        (["gru-ann/.git", "gru-ann/a", "gru-bo-2/.git"], {"ann": 2, "bo-2": 1}),
        (["source/ps1/a", "submitted/ann/ps1/a", "autograded/ann/ps1/a"], {"ann": 1}),
        ([f"Ann Roe - {L3}", f"{L4} (1) ann_roe", "bo"], {"ann_roe": 2, "bo": 1}),
        ([f"ann_{L3}", f"ann_{L3}_backup", "bo.pdf", "README.md"], {"ann": 2, "bo": 1}),
        ([f"ann/week 1/{L3}", f"ann/week 2/{L4}"], {"ann": 2}),
        ([f"ann/{L3}", f"ann/{L3} (1)"], {"ann": 2}),
        ([f"ann/{L3}", f"ann_{L4}", "bo/essay.pdf"], {"ann": 2, "bo": 1}),
        ([f"ann/{L3}", f"Ann/{L3}"], {"ann": 1, "Ann": 1}),
        ([f"ann/red/{L3}", f"ann/blue/{L3}", f"bo/{L3}"], {"ann": 2, "bo": 1}),
        ([f"week 1/ann/{L3}", f"week 2/ann/{L4}", f"late/bo/{L3}"], {"ann": 2, "bo": 1}),
        ([f"ann_{L3}.zip/a", f"ann_{L4}.zip/a", f"bo_{L3}.zip/a"], {"ann": 2, "bo": 1}),
        ([f"ann/2027-01-09/{L3}", f"ann/2027-01-10/{L3}"], {"ann": 2}),
        ([f"group 1/{L3}", f"group 2/{L3}"], {"group 1": 1, "group 2": 1}),
        ([f"export/new/{L3}", f"export/test/{L3}"], {"new": 1, "test": 1}),
        (
            [f"Copy of {L3}", f"{L3} (1)", f"bo {L3}"],
            {f"?Copy of {L3}": 1, f"?{L3} (1)": 1, "bo": 1},
        ),
        ([f"class/{L3}", f"class/{L3}-1"], {f"?class/{L3}": 1, f"?class/{L3}-1": 1}),
        (
            [f"NLP/{L3}", f"NLP/Copy of {L3}", f"NLP/bo {L3}", f"NLP/cy {L3}"],
            {f"?NLP/{L3}": 1, f"?NLP/Copy of {L3}": 1, "bo": 1, "cy": 1},
        ),
    ],
)
def test_students_are_found(paths, students):
    assert students_in(*paths) == students


def test_a_folder_that_may_hold_two_people_gets_a_note():
    paths = [("Roe", "ann", "a.ipynb"), ("Roe", "bo", "a.ipynb"), ("cy", "a.ipynb")]
    notes = {s.name: s.notes for s in find_students(list(map(File, paths))).students}
    assert notes["cy"] == [] and "ann and bo are taken as one student's" in notes["Roe"][0]


def found_in(tmp_path, files):
    (tmp_path / "scratch").mkdir(parents=True)
    listed = list_files(write(tmp_path / "export", files), tmp_path / "scratch")
    return {student.name: student for student in find_students(listed).students}


def test_what_notebooks_hold_tells_students_from_sections(tmp_path):
    step, clip = "def lstm_step(", "def clip("
    own = {"ann/red.ipynb": step, "ann/blue.ipynb": clip, "bo/x.ipynb": step, "bo/y.ipynb": clip}
    assert set(found_in(tmp_path / "1", own)) == {"ann", "bo"}
    assert set(found_in(tmp_path / "2", dict.fromkeys(own, step))) == {"red", "blue", "x", "y"}


def test_each_member_of_a_gradescope_group_has_a_row_and_ids_keep_their_zeros(tmp_path):
    listing = "submission_1:\n  :submitters:\n  - {':name': Al, ':sid': 010}\n  - {':name': No}"
    found = found_in(tmp_path, {"submission_metadata.yml": listing, "submission_1/a.ipynb": ""})
    assert {name: student.ids for name, student in found.items()} == {"Al": ["010"], "No": []}


def test_a_damaged_list_from_gradescope_is_refused(refusal, tmp_path):
    write(tmp_path, {"submission_metadata.yml": "a:\n  b: 1\n c: 2", "submission_1/a.ipynb": ""})
    assert "submission_metadata.yml, line 3" in refusal("grade", tmp_path)


def test_blackboards_receipt_gives_the_name_and_the_username(tmp_path):
    found = found_in(tmp_path, {f"On_gates_a_roe_{SENT}.txt": "Name: Ann Roe (a_roe)\nDate: ..."})
    assert found["Ann Roe"].ids == ["a_roe"]


def test_zips_are_opened_in_scratch_and_count_once(tmp_path):
    class_zip = zipped({"ann/a.ipynb": "1", "bo/a.ipynb": "2"})
    nested = zipped({"in.zip": zipped({"../../a.ipynb": "3"}), "__MACOSX/._a.ipynb": ""})
    files = {"all.zip": class_zip, "ann/a.ipynb": "1", "bo/a.ipynb": "2", "cy.zip": nested}
    found = found_in(tmp_path, files)
    texts = {name: [c.file.path.read_text() for c in s.claims] for name, s in found.items()}
    assert texts == {"ann": ["1"], "bo": ["2"], "cy": ["3"]}
    assert found["cy"].claims[0].file.path.is_relative_to(tmp_path / "scratch")


def test_a_zip_is_not_lost_because_its_files_also_lie_loose(tmp_path):
    files = {"ann.zip": zipped({f"{L3}.ipynb": "1"}), f"{L3}.ipynb": "1", "bo/a.ipynb": "2"}
    found = found_in(tmp_path, files | {"bo.zip": zipped({"bo/a.ipynb": "3"})})
    assert (len(found["ann"].claims), len(found["bo"].claims)) == (1, 2)


def test_a_zip_that_is_too_large_or_damaged_still_has_a_row(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MEGABYTES", 1)
    files = {
        "ann.zip": zipped({"a.ipynb": " " * 10**6 + "x"}),
        "bo.zip": b"PK",
        "cy.zip": zipped({}),
    }
    problems = {name: s.claims[0].file.problem for name, s in found_in(tmp_path, files).items()}
    assert "limit of 1 MB" in problems["ann"] and "damaged" in problems["bo"] and "cy" in problems
    assert not [path for path in (tmp_path / "scratch").rglob("*") if path.is_file()]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8_stay_apart(tmp_path):
    names = [os.fsdecode(b"Zo\xeb/a.ipynb"), os.fsdecode(b"Zo\xe9/a.ipynb"), "Zoe\u0308/a.ipynb"]
    assert set(found_in(tmp_path, dict.fromkeys(names, ""))) == {r"Zo\xeb", r"Zo\xe9", "Zoë"}
