BOXES = [
    {"start_s": 0.3, "end_s": 0.35, "label": "Flat"},
    {"start_s": 0.2, "end_s": 0.24},
    {"start_s": 0.6, "end_s": 0.7, "low_hz": 40_000, "high_hz": 50_000, "label": "short"},
]


def post(who, recording, boxes):
    return who.ask("post", f"recordings/{recording}/annotations/bulk/", annotations=boxes)


def test_many_boxes_are_drawn_once_however_often_they_are_sent(ada, recording):
    first = post(ada, recording, BOXES)
    ids = first.json()["ids"]
    assert (first.status_code, first.json()["created"]) == (201, 3)
    drawn = [ada.get(f"annotations/{pk}/") for pk in ids]
    assert [call["label"] for call in drawn] == ["flat", "upward", "short"]
    ada.edit(drawn[0], label="chevron", end_s=0.36)
    again = post(ada, recording, BOXES)
    assert (again.status_code, again.json()) == (200, {"ids": ids, "created": 0})
    assert ada.get(f"recordings/{recording}/")["call_count"] == 6


def test_one_bad_box_is_named_and_none_is_drawn(ada, recording):
    response = post(ada, recording, [*BOXES, {"start_s": 0.5, "end_s": 99}])
    assert response.status_code == 400
    assert response.json()["detail"].startswith("Box 4 of 4: end_s")
    assert len(ada.calls(recording)) == 3


def test_the_list_is_filtered_by_label_status_source_and_confidence(ada, recording):
    proposals = [call["id"] for call in ada.calls(recording)]
    flat, _, short = post(ada, recording, BOXES).json()["ids"]
    ada.reject({"id": proposals[0]})

    def listed(query):
        return [
            row["id"] for row in ada.get(f"recordings/{recording}/annotations/?{query}")["results"]
        ]

    assert listed("label=flat&label=short") == [flat, short]
    assert listed("status=rejected") == proposals[:1]
    assert listed("source=model&min_confidence=0.1&start_s=0.7") == proposals[2:]
    assert listed("max_confidence=0.01") == []
