"""Whose work is it? Two people are never one row, and one person is never two."""

import os
import sys

import pytest
import yaml
from handed_in import write, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from lstm_da.course.exercises import LESSONS
from lstm_da.errors import UserError
from lstm_da.grading import export, layouts
from lstm_da.grading.export import File, list_files
from lstm_da.grading.students import find_students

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
    "Canvas, quiz": "{squeezed}{id}_question_45_{upload}_{file}",
    "Canvas, anonymous": "anon_x{id}_{upload}_{file}",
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
}
FILES = [
    "{lesson}.ipynb",
    "Copy of {lesson}.ipynb",
    "{lesson} (1).ipynb",
    "{name} {lesson}.ipynb",
    "{lesson}_final.ipynb.json",
    "cs_101_2027_{lesson}.ipynb",
]


def contents(file):
    return {lesson for lesson in LESSONS if lesson in file.parts[-1]}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("layouts")


@settings(max_examples=300)
@given(st.data())
def test_no_mix_of_layouts_and_names_merges_or_splits_students(scratch, data):
    layout = data.draw(st.sampled_from(list(LAYOUTS)))
    # Only a site can tell namesakes, or sections, apart.
    by_name = "{name}" in LAYOUTS[layout] and "{id}" not in LAYOUTS[layout]
    wrapper = data.draw(st.sampled_from(["", "export/", "Week 3/", "NLP 2027/", "a.zip/class/"]))
    sections = [""] if by_name else data.draw(st.sampled_from([[""], ["Mon/", "Thu/"]]))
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

    try:
        found = find_students(files, "export", contents)
    except UserError as question:  # a student's own name for a file can look like a site's
        assert "named as Canvas" in str(question) and any("cs_101" in path for path in owner)
        site = next(key for key, its in layouts.LAYOUTS.items() if layout.startswith(its.title))
        found = find_students(files, "export", contents, site)
    owners = [{owner[upload.file.name] for upload in student.uploads} for student in found.students]
    assert sorted(map(sorted, owners)) == [[number] for number in range(len(people))]
    assert len({student.name for student in found.students if student.known}) == len(people)
    assert layouts.LAYOUTS[found.layout].title == layout.partition(",")[0]


def students_in(paths, site=None):
    """Each row's name and how many files it has. A path with no ending is a notebook's."""
    names = (path if "." in path[-5:] else f"{path}.ipynb" for path in paths)
    files = [File(tuple(name.split("/"))) for name in names]
    students = find_students(files, "export", contents, site).students
    return {"?" * (not s.known) + s.name.removesuffix(".ipynb"): len(s.uploads) for s in students}


L3, L4 = "03_one_step", "04_through_time"
SENT = "attempt_2027-01-01-10-00-00"


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["roe_1234_56789_x", "roe_4321_56790_x"], {"roe 1234": 1, "roe 4321": 1}),
        (["roe_7_51_a", "roe_7_52_hw.zip/b", "bo_12_link.html"], {"bo": 1, "roe": 2}),
        (["ann/cs_101_2027_x", "bo/cs_101_2027_x"], {"ann": 1, "bo": 1}),
        (["first/al_101_501_x", "late/al_101_502_x"], {"al": 2}),
        (["anon_aB3xZ_501_x", "anon_LATE_12345_502_x"], {"anon_12345": 1, "anon_aB3xZ": 1}),
        ([f"Lab 1_a_roe_{SENT}_x", f"Lab 1_a_lee_{SENT}_x"], {"a_lee": 1, "a_roe": 1}),
        ([f"Lesson 3_ann_{SENT}_x", f"Lesson 4_ann_{SENT}_x"], {"ann": 2}),
        (["source/ps1/a", "submitted/ann/ps1/a", "autograded/ann/ps1/a"], {"ann": 1}),
        ([f"Ann - {L3}", "Ann - scratch", "Bo - essay.pdf", "README.md"], {"Ann": 2, "Bo": 1}),
        ([f"ann/week 1/{L3}", f"ann/week 2/{L4}", "bo/x"], {"ann": 2, "bo": 1}),
        ([f"ann/{L3}", f"ann.zip/{L4}", "bo/essay.pdf"], {"ann": 2, "bo": 1}),
        ([f"ann/{L3}", f"Ann/{L3}"], {"ann": 1, "Ann": 1}),
        (["Friday Eze/memory", f"Section Man/{L3}"], {"Friday Eze": 1, "Section Man": 1}),
        ([f"export/new/{L3}", f"export/test/{L3}"], {"new": 1, "test": 1}),
    ],
)
def test_students_are_found(paths, students):
    assert students_in(paths) == students


@pytest.mark.parametrize(
    ("paths", "said", "site", "students"),
    [
        (["ann_1_5_a", "stray"], "'stray.ipynb' is not", "canvas", {"ann": 1, "?stray": 1}),
        (["A/al_1_5_x", "A/bo_2_6_x", "B/x"], "give --site canvas or", "folders", {"A": 2, "B": 1}),
        ([f"ann/{L3}", L3], "fits no layout", "folders", {"ann": 1, f"?{L3}": 1}),
        (["cs_101_2027_ann", "cs_101_2027_bo"], "fits no layout", None, None),
        ([f"{L3} - Ann", f"{L3} - Bo"], "fits no layout", None, None),
        (["Homework - Ann", "Homework - Bo"], "fits no layout", None, None),
        (["Week 1 - Ann", "Week 1 - Bo", "Week 2 - Ann"], "fits no layout", None, None),
        ([f"class/ann_{L3}", f"class/bo_{L3}"], "may be several people's", None, None),
        (
            [f"A/ann/{L3}", f"A/bo/{L3}", f"B/ann/{L3}"],
            "'A' holds the same exercises twice",
            "sections",
            {"ann A": 1, "ann B": 1, "bo": 1},
        ),
        (
            [f"A/Al - {L3}", f"A/Bo - {L3}", f"B/Cy - {L3}"],
            "--site loose",
            "loose",
            {"Al": 1, "Bo": 1, "Cy": 1},
        ),
        (
            ["submitted/Al/ps/x_1_5_a", "submitted/Bo/ps/x_1_6_a"],
            "more than one site",
            "nbgrader",
            {"Al": 1, "Bo": 1},
        ),
    ],
)
def test_where_no_layout_fits_or_two_do_the_teacher_is_asked(paths, said, site, students):
    with pytest.raises(UserError, match=said):
        students_in(paths)
    if site:
        assert students_in(paths, site) == students


def found_in(tmp_path, files):
    (tmp_path / "scratch").mkdir(parents=True)
    listed = list_files(write(tmp_path / "export", files), tmp_path / "scratch")
    return {student.name: student for student in find_students(listed, "export", contents).students}


def test_a_file_with_a_classmates_name_gets_a_note(tmp_path):
    files = ["roeann_1_5_Ann_Roe_03.ipynb", "poebo_2_6_Ann_Roe_03.ipynb", "loecy_3_7_03.ipynb"]
    notes = {name: s.notes for name, s in found_in(tmp_path, dict.fromkeys(files, "")).items()}
    assert notes == {
        "roeann": [],
        "poebo": ["Ann_Roe_03.ipynb bears a classmate's name"],
        "loecy": [],
    }


def test_each_member_of_a_gradescope_group_has_a_row_and_ids_keep_their_zeros(tmp_path):
    listing = "submission_1:\n  :submitters:\n  - {':name': Al, ':sid': 010}\n  - {':name': No}"
    found = found_in(tmp_path, {"submission_metadata.yml": listing, "submission_1/a.ipynb": ""})
    assert {name: student.id for name, student in found.items()} == {"Al": "010", "No": ""}


def test_a_damaged_list_from_gradescope_is_refused(refusal, tmp_path):
    write(tmp_path, {"submission_metadata.yml": "a:\n  b: 1\n c: 2", "submission_1/a.ipynb": ""})
    assert "submission_metadata.yml, line 3" in refusal("grade", tmp_path)


def test_blackboards_receipt_gives_the_name_and_the_username(tmp_path):
    found = found_in(
        tmp_path,
        {
            f"On_gates_a_roe_{SENT}.txt": "Name: Ann Roe (a_roe)\nDate: ...",
            f"On_gates_a_roe_{SENT}_a.ipynb": "",
        },
    )
    assert found["Ann Roe"].id == "a_roe"


def test_zips_are_opened_in_scratch(tmp_path):
    nested = zipped({"in.zip": zipped({"../../a.ipynb": "3"}), "__MACOSX/._a.ipynb": ""})
    (upload,) = found_in(tmp_path, {"ann/a.ipynb": "1", "cy.zip": nested})["cy"].uploads
    assert upload.file.path.read_text() == "3"
    assert upload.file.path.is_relative_to(tmp_path / "scratch")


def test_a_zip_that_is_too_large_or_damaged_still_has_a_row(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MEGABYTES", 1)
    files = {
        "ann.zip": zipped({"a.ipynb": " " * 10**6 + "x"}),
        "bo.zip": b"PK",
        "cy.zip": zipped({}),
        "di/a.ipynb": "",
    }
    problems = {name: s.uploads[0].file.problem for name, s in found_in(tmp_path, files).items()}
    assert "limit of 1 MB" in problems["ann"] and "damaged" in problems["bo"] and "cy" in problems
    assert not [path for path in (tmp_path / "scratch").rglob("*") if path.is_file()]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8_stay_apart(tmp_path):
    names = [os.fsdecode(b"Zo\xeb/a.ipynb"), os.fsdecode(b"Zo\xe9/a.ipynb"), "Zoe\u0308/a.ipynb"]
    assert set(found_in(tmp_path, dict.fromkeys(names, ""))) == {r"Zo\xeb", r"Zo\xe9", "Zoë"}
