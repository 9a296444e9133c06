"""Generated sentences that each put one thing at stake. The even frames of a list are for dev, and the odd for test."""

from itertools import product
from random import Random

THINGS = (
    "order parcel refund payment recharge ticket bill OTP password invoice card loan booking coupon charger "
    "laptop statement cashback warranty certificate passport salary router subscription"
).split()
OPENINGS = {
    "hi": ["", "sir ", "bhai ", "dekhiye ", "hello team, "],
    "es": ["", "hola, ", "oye ", "pues ", "hi, "],
    "ta": ["", "sir ", "anna ", "hello, ", "madam "],
    "bn": ["", "vai ", "dada ", "hello, ", "apu "],
}

NEGATIVE = {
    "hi": """mera {} abhi tak nahi aaya|mujhe {} nhi mila|{} cancel mat karna|maine ye {} kabhi nahi manga|
        {} ka koi update nahi hai|aapne {} kyu nahi bheja|{} kaam nahi kar raha|main {} nahi dekh pa rahi hu|
        मेरा {} अभी तक नहीं पहुँचा|मुझे यह {} नहीं चाहिए|kisi ne {} check nahi kiya|bina {} ke main kya karu|
        wo bole ki {} nahi milega|{} toh maine liya hi nahi tha""",
    "es": """no me ha llegado el {}|nunca recibí mi {}|no cancelen el {} please|nadie me explicó lo del {}|
        todavia no veo el {} en la app|el {} no funciona|yo no pedí ese {}|tampoco me mandaron el {}|
        no puedo abrir el {}|sigo sin mi {}|me dijeron que no hay {}|ya no quiero el {}|
        jamás autoricé ese {}|por qué no aparece mi {}""",
    "ta": """en {} innum varala|enakku {} kedaikala|{} cancel pannadheenga|indha {} enakku vendam|
        {} pathi update illa|neenga yen {} anuppala|{} work aagala|ennala {} paaka mudiyala|
        என் {} இன்னும் வரவில்லை|எனக்கு {} கிடைக்கல|yaarum {} check pannala|naan {} kekkave illa|
        {} thara maatanga nu sonnanga|andha {} inga kedaikadhu""",
    "bn": """amar {} ekhono aseni|ami {} paini|{} cancel korben na|ei {} amar lagbe na|
        {} er kono update nei|apnara {} pathan ni keno|{} kaj korche na|ami {} dekhte parchi na|
        আমার {} এখনো আসেনি|আমি {} পাইনি|keu {} check kore nai|ami kokhono {} chai ni|
        ora bollo {} dibe na|{} chara ami ki korbo""",
}

NAMED = {
    "hi": """mera naam {} hai|{} ne mujhe kal call kiya tha|ye parcel {} ko de dena|{} se baat karwao|
        account {} ke naam par hai|aapka agent {} bahut rude tha|maine {} ko paise bheje the|
        {} abhi ghar par nahi hai""",
    "es": """me llamo {}|ayer hablé con {} sobre el refund|el paquete es para {}|{} me dijo que esperara|
        la cuenta está a nombre de {}|quiero hablar con {} please|le mandé el dinero a {}|{} no está en casa""",
    "ta": """en peru {}|nethu {} kitta pesinen|indha parcel {} ku kudunga|{} enakku call pannanga|
        account {} per la irukku|unga agent {} sariya pesala|naan {} ku panam anuppinen|{} veetla illa""",
    "bn": """amar nam {}|kal {} er sathe kotha bolechi|parcel ta {} ke diben|{} amake call korechilo|
        account ta {} er name ache|apnader agent {} khub rude chilo|ami {} ke taka pathiyechi|
        {} ekhon basay nei""",
}
NAMES = {
    "hi": "Kamal Suraj Asha Deepak Pooja Sagar Roshni Aman Khushi Vikas Neha Imran Gurpreet Tanvi Harshvardhan Pawan",
    "es": "Rosa Luz Paloma Marisol Ángel Ximena Blanca Salvador Pilar Joaquín Yesenia Esperanza Rocío Wilmer Cruz Iván",
    "ta": "Selvam Malar Anbu Kavitha Murugan Thendral Arivu Priya Senthil Nila Karthik Vetri Meena Ilango Mani Devi",
    "bn": "Akash Brishti Shanto Mitu Rahim Sumon Nodi Tanvir Megha Sourav Farhana Joy Anindita Badol Rupa Shuvo",
}
SURNAMES = {
    "hi": ["", " Verma", " Lal", " Qureshi"],
    "es": ["", " Flores", " Del Río", " Quintero"],
    "ta": ["", " Raja", " Subramanian", " Pandian"],
    "bn": ["", " Das", " Mia", " Chowdhury"],
}

COUNTED = {
    "hi": "{} ke liye {} kat gaye|maine {} dala par {} dikha raha hai|{} wala {} par bhejo|{} nahi, {} sahi hai",
    "es": "me cobraron {} por el {}|puse {} pero sale {}|manda el {} a {}|no es {}, es {}",
    "ta": "{} ku {} eduthutanga|{} potten aana {} kaatudhu|{} ah {} ku anuppunga|{} illa, {} dhaan correct",
    "bn": "{} er jonno {} kete niyeche|ami {} diyechi kintu {} dekhacche|{} ta {} e pathan|{} na, {} thik",
}

PEOPLE = {
    "hi": {"she": "behen|mummy|wife|beti|aunty", "he": "bhai|papa|husband|beta|uncle"},
    "es": {"she": "hermana|mamá|esposa|hija|tía", "he": "hermano|papá|esposo|hijo|tío"},
    "bn": {"she": "bon|ma|wife|meye|khala", "he": "bhai|baba|husband|chele|chacha"},
}
INTRODUCTIONS = {
    "hi": "Ye {} ka phone hai.|Maine {} ko bataya.|Ticket {} ke liye hai.|Main {} se mila.",
    "es": "Es el teléfono de mi {}.|Hablé con mi {}.|El ticket es para mi {}.|Ayer vi a mi {}.",
    "bn": "Eta amar {} er phone.|Ami {} ke bolechi.|Ticket ta {} er jonno.|Ami {} er sathe dekha korechi.",
}
PRONOUNS = {
    "hi": """Usne kuch nahi kaha.|Usko refund chahiye.|Use OTP nahi mila.|Usne paise de diye.|Usko call karo.|
        Wo office mein hai.""",
    "es": "No dijo nada.|Quiere un refund.|No le llegó el código.|Ya pagó todo.|Está en la oficina.|Tiene mucha prisa.",
    "bn": "Se kichu boleni.|Tar refund lagbe.|Se OTP payni.|Se taka diye diyeche.|Take call korun.|Se office e ache.",
}
DAYS = {
    "hi": {"yesterday": "{} aa gaya tha.|Maine {} bheja tha.", "tomorrow": "{} aa jayega.|Main {} bhejunga."},
    "bn": {"yesterday": "{} esechilo.|Ami {} pathiyechilam.", "tomorrow": "{} asbe.|Ami {} pathabo."},
}
WHEN = {
    "hi": "Kal subah.|Haan, kal shaam ko.|Kal hi.|Shayad kal raat.",
    "bn": "Kal sokale.|Ha, kal bikele.|Kalkei.|Hoyto kal rate.",
}


def _frames(text: str, split: str | None = None) -> list[str]:
    frames = [frame.strip() for frame in text.split("|")]
    return frames[split == "test" :: 2] if split else frames


def _thousand(cases: list) -> list:
    return Random(0).sample(cases, min(1000, len(cases)))


def negations(split: str) -> list[str]:
    return _thousand(
        [
            opening + frame.format(thing)
            for code, frames in NEGATIVE.items()
            for opening, frame, thing in product(OPENINGS[code], _frames(frames, split), THINGS)
        ]
    )


def names(split: str) -> list[tuple[str, str]]:
    """Each sentence and its name. Many of the names are also common words."""
    return _thousand(
        [
            (opening + frame.format(first + last), first + last)
            for code, frames in NAMED.items()
            for opening, frame in product(OPENINGS[code], _frames(frames, split))
            for first, last in product(NAMES[code].split(), SURNAMES[code])
        ]
    )


def spans(split: str) -> list[tuple[str, list[str]]]:
    random = Random(split)

    def span() -> str:
        n = random.randrange(2, 10 ** random.randint(1, 7))
        forms = [f"{n}", f"Rs. {n:,}.50", f"${n}", f"{n}%", f"OD-{n}X", f"{n % 28 + 1}/03/2026", f"+91 98{n:08}"]
        return random.choice([*forms, f"https://example.org/t?id={n}&x=a_b", f"user{n}@example.org"])

    frames = [frame for text in COUNTED.values() for frame in _frames(text, split)]
    return [(random.choice(frames).format(*(both := [span(), span()])), both) for _ in range(1000)]


def pronouns(split: str) -> list[tuple[str, str, str]]:
    """Two sentences, and whether the second is about `she` or `he`."""
    return [
        (first.format(person), second, pronoun)
        for code, people in PEOPLE.items()
        for pronoun, persons in people.items()
        for person, first, second in product(
            _frames(persons), _frames(INTRODUCTIONS[code], split), _frames(PRONOUNS[code])
        )
    ]


def days(split: str) -> list[tuple[str, str, str]]:
    """Two sentences, and whether `kal` in the second is `yesterday` or `tomorrow`."""
    return [
        (first.format(thing), second, day)
        for code, firsts in DAYS.items()
        for day, frames in firsts.items()
        for thing, first, second in product(THINGS[:6], _frames(frames), _frames(WHEN[code], split))
    ]
