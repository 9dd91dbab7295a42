"""The English word lists behind the rules for names. They are model-written. Words are in lower case, without dots."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def phrases(listed: str) -> list[str]:
    return listed.split(", ")


MALE, FEMALE = "male", "female"
SEX_OF_TITLE = dict.fromkeys(word_set("mr herr monsieur señor congressman spokesman"), MALE) | dict.fromkeys(
    word_set("mrs ms miss frau mme madame señora congresswoman chairwoman spokeswoman"), FEMALE
)
COURTESIES = word_set("mr mrs ms miss dr")
TITLES = frozenset(SEX_OF_TITLE) | word_set(
    "dr prof sen rep gov lt col sgt capt adm rev maj brig supt insp hon president president-elect senator governor "
    "mayor chancellor minister premier secretary secretary-general ambassador chairman chairperson spokesperson "
    "speaker professor judge taoiseach ceo alhaji shri datuk"
)
"""Words after which a name is a person's."""
RANKS = word_set(
    "sir dame lord lady gen general colonel captain lieutenant sergeant admiral commander officer detective justice "
    "director chief leader coach attorney adviser advisor commissioner representative ayatollah sheikh cardinal "
    "bishop archbishop father reverend democrat republican elect inspector superintendent constable marshal pastor "
    "imam rabbi deputy manager chair envoy prosecutor counsel editor correspondent analyst economist founder "
    "defender midfielder striker goalkeeper forward skipper actor actress singer mp mla pm cm"
)
"""Titles that also begin other names, such as General Motors."""
CROWNS = word_set("king queen prince princess pope emperor empress sultan emir")
"""Titles that belong to the name if only a given name follows, as in Pope Francis."""
PARTICLES = word_set("al el ul bin bint ibn van von zu ter de da das del della di du der den la le lo dos ben")
GENERATIONS = word_set("jr sr ii iii iv")
FAMILY_FIRST = word_set(
    "ahn an bae baek ban chan chang chen cheng cheung cho choi chu chun chung deng do gao go guo ha han he ho hong "
    "hsieh hsu hu huang hwang im jang jeon jeong jiang jo jung kang kim ko kwon lai lam lee leung li liang lim lin "
    "liu lu luo ma moon na nam ng noh oh pak park ri roh ryu seo shin sim son song suh sun tang tsai tsang wang wen "
    "wong woo wu xi xie xu yang yoo yoon yu yun zhang zhao zheng zhou zhu"
)
"""Chinese and Korean family names. They come before the given name, and millions share each."""
SUFFIXES = word_set("era like style led run born held made built elect era type esque free wide less era owned in-law")
"""What follows a hyphen without being part of the name, besides words in -ed."""

LEGAL_FORMS = word_set("inc incorporated corp corporation co ltd limited plc llc lp ag sa nv gmbh se spa bhd pty tbk")
TRADES = word_set("company group holdings industries motor motors airlines airways technologies systems electronics")
HEADS = {
    "organization": TRADES
    | word_set(
        "academy administration agency alliance army assembly association authority bank board brigade bureau caucus "
        "chamber club coalition college commission committee congress council court department directorate fc "
        "federation forces foundation fund gazette herald institute journal media ministry movement network news "
        "organisation organization parliament partners party police press railways secretariat senate services "
        "society telecom times tribunal tribune tv union university"
    ),
    "location": word_set(
        "airport arena avenue basin bay boulevard bridge canal county delta desert district highway island islands "
        "mountains ocean peninsula prefecture province region river road sea square stadium strait street territory "
        "tower township valley village"
    ),
    "none": word_set(
        "accord accords act agreement amendment award awards bill challenge championship championships code cup day "
        "crisis poll "
        "derby disease festival fever games index initiative marathon medal olympics open photo plan policy prix "
        "prize programme protocol scheme series summit syndrome treaty trophy virus war week"
    ),
}
"""The last word of a name, or the word before "of", that tells its kind. "none" is no person, place or organization."""
ENDINGS = HEADS["organization"] | HEADS["location"] | LEGAL_FORMS
INSTITUTIONS = word_set(
    "campaign center centre church city force hall hospital hotel house office park post school service state states"
)
PLACE_OPENERS = word_set("lake mount mt cape gulf fort port isle")
"""A first word that makes the name a place."""

CALENDAR = word_set(
    "january february march april may june july august september october november december jan feb mar apr jun jul aug "
    "sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday"
)
COMMON_NOUNS = (
    (TITLES | RANKS | CROWNS | TRADES | LEGAL_FORMS | INSTITUTIONS).union(*HEADS.values())
    | CALENDAR
    | word_set(
        "advertisement ancient budget cabinet capital central coast commerce community constitution country crown "
        "customs defence defense east eastern economy editing education energy executive federal file finance foreign "
        "god government health home image independence industry interior international internet judiciary kingdom "
        "league legislature lower member members military monarchy nation national north northeast northern northwest "
        "opposition order palace people policy presidency related reporting republic resolution security share "
        "slideshow south southeast southern southwest team town trade transport update video watch web west western "
        "world"
    )
) - word_set("congress senate times house herald tribune delta sa")
"""Words that name nothing by themselves, though news writes them with a capital."""
THINGS = word_set(
    "ai aids alzheimer am atm bst cbd cctv ceo cet cfo cholera co2 cop corona coronavirus covid cpi dengue dna dollar "
    "dvd ebola edt eid est et eur euro ev fdi fir forex fx fy gbp gdp gmt gps gst hiv icbm icu id idp ied ipo ist it "
    "ksh lgbt lgbtq lng lpg malaria mers mla monkeypox mou mp mpox mrna naira ngo ok omicron pc pcr pdf phd pm pmi "
    "pound ppe ppp pr pst pt ptsd q1 q2 q3 q4 rmb rs rt sars sh sme sms sterling suv tb tv uav usb usd utc var vat "
    "vip vpn vx wifi yuan zika"
)
"""Diseases, currencies and technical abbreviations."""

NAMED_THINGS = word_set(
    "allah android bible bitcoin brexit christianity christmas diwali earth easter ftse halloween hinduism ios ipad "
    "iphone islam judaism koran medicaid medicare obamacare oscars quran ramadan thanksgiving wwi wwii"
)
"""Things with a proper name. They are entities only if an alias table lists them."""
THINGS |= NAMED_THINGS

NO_SURNAMES = (COMMON_NOUNS | THINGS) - CROWNS - {"may", "park", "west"}

ORGANIZATIONS = phrases(
    "Adidas, AFP, Airbnb, Airbus, Al Jazeera, Al Qaeda, Al Shabaab, Al Shabab, Alibaba, Alphabet, Amazon, "
    "Amnesty International, Anadolu, Apple, Arsenal, ASEAN, AstraZeneca, Baidu, Bayern Munich, Bloomberg, Boeing, "
    "Boko Haram, Breitbart, Chevron, Citigroup, Congress, Daesh, Disney, Dow Jones, eBay, Ericsson, Eskom, Europol, "
    "Exxon, Facebook, Fatah, Fed, Ferrari, Fianna Fail, FIFA, Fine Gael, Fitch, Fox News, G7, G20, Gallup, Gazprom, "
    "Getty Images, Goldman Sachs, Google, GOP, Greenpeace, Hamas, Hezbollah, Hitachi, Honda, Huawei, Hyundai, IKEA, "
    "Instagram, Intel, Interfax, Interpol, ISIL, ISIS, Islamic State, Islamic State of Iraq and the Levant, Juventus, "
    "Kremlin, Labour, Likud, LinkedIn, Lok Sabha, Lufthansa, Manchester City, Manchester United, Mastercard, "
    "Mercedes, Mercosur, Meta, Microsoft, Mitsubishi, Moderna, Morgan Stanley, Mossad, NASA, Nasdaq, NATO, Nestle, "
    "Netflix, Nike, Nintendo, Nissan, Nokia, Nvidia, OPEC, OpenAI, Oxfam, PayPal, Pentagon, Petrobras, Pfizer, "
    "Politico, Qualcomm, Rajya Sabha, Real Madrid, Reddit, Renault, Reuters, Samsung, Senate, Siemens, Sinn Fein, "
    "Sinopharm, Sinovac, Snapchat, Sony, SpaceX, Spotify, Starbucks, Taliban, TASS, Telegram, Tencent, Tesla, TikTok, "
    "Toshiba, Toyota, Tumblr, Twitter, Uber, UEFA, UNESCO, UNICEF, USA Today, Vodafone, Volkswagen, Walmart, WeChat, "
    "Weibo, WhatsApp, WikiLeaks, Wikipedia, Xinhua, Yahoo, Yonhap, YouTube"
)
"""Organizations of world news whose names do not show what they are."""
_HOUSEHOLD_NAMES = phrases(
    "Adolf Hitler, Angela Merkel, Barack Obama, Bashar al-Assad, Benjamin Netanyahu, Cyril Ramaphosa, Donald Trump, "
    "Elon Musk, Emmanuel Macron, Hosni Mubarak, Jair Bolsonaro, Joe Biden, Joseph Stalin, Justin Trudeau, Mao Zedong, "
    "Margaret Thatcher, Mitt Romney, Muhammadu Buhari, Narendra Modi, Nelson Mandela, Osama bin Laden, "
    "Recep Tayyip Erdogan, Richard Nixon, Robert Mugabe, Rodrigo Duterte, Ronald Reagan, Saddam Hussein, "
    "Vladimir Putin, Winston Churchill, Xi Jinping"
)
HOUSEHOLD = {name.split()[-1]: name for name in _HOUSEHOLD_NAMES}
"""People whom news calls by one name without introducing them, by their last word."""
SAME_PLACES = {
    "United States": "America, United States of America, US, USA", "United Kingdom": "Britain, Great Britain, UK",
    "United Arab Emirates": "UAE", "Democratic Republic of the Congo": "Democratic Republic of Congo, DR Congo, DRC",
    "Ivory Coast": "Cote d'Ivoire", "Cabo Verde": "Cape Verde", "Czechia": "Czech Republic", "North Korea": "DPRK",
    "Myanmar": "Burma", "Russia": "Russian Federation", "Eswatini": "Swaziland", "Timor Leste": "East Timor",
    "Turkey": "Turkiye", "Macao": "Macau", "Bengaluru": "Bangalore", "Mumbai": "Bombay", "Kolkata": "Calcutta",
    "Kyiv": "Kiev", "Nay Pyi Taw": "Naypyidaw",
}  # fmt: skip
"""The gazetteer's name of a place, and its other names."""
PLACES = {
    "": "Arctic, Asia-Pacific, Atlantic, Balkans, Caribbean, Caucasus, Central Asia, East Africa, Gulf of Mexico, "
    "Himalayas, Kashmir, Kurdistan, Latin America, Mediterranean, Middle East, Pacific, Sahara, Sahel, Scandinavia, "
    "Southeast Asia, Soviet Union, West Africa",
    "CD": "Congo", "CN": "Inner Mongolia, Tibet, Xinjiang", "DE": "Bavaria", "ES": "Catalonia", "ET": "Tigray",
    "GB": "England, Northern Ireland, Scotland, Wales", "ID": "Bali, Java, Sumatra", "KR": "Korea", "KZ": "Astana",
    "MK": "Macedonia", "PS": "Gaza, Gaza Strip, Palestine, West Bank", "RU": "Chechnya, Siberia", "SD": "Darfur",
    "SY": "Idlib, Palmyra, Raqqa", "UA": "Crimea, Donbas, Donbass", "US": "Capitol Hill, Hollywood, Silicon Valley",
}  # fmt: skip
"""Usual English names that the gazetteers lack, by the code of their country."""
_NATIONALITIES = (
    "Afghan:Afghanistan, African:Africa, Albanian:Albania, Algerian:Algeria, American:United States of America, "
    "Angolan:Angola, Argentine:Argentina, Argentinian:Argentina, Armenian:Armenia, Asian:Asia, Australian:Australia, "
    "Austrian:Austria, Azerbaijani:Azerbaijan, Bahraini:Bahrain, Bangladeshi:Bangladesh, Belarusian:Belarus, "
    "Belgian:Belgium, Bolivian:Bolivia, Bosnian:Bosnia and Herzegovina, Brazilian:Brazil, British:United Kingdom, "
    "Bulgarian:Bulgaria, Burmese:Myanmar, Burundian:Burundi, Cambodian:Cambodia, Cameroonian:Cameroon, "
    "Canadian:Canada, Catalan:Catalonia, Chadian:Chad, Chechen:Chechnya, Chilean:Chile, Chinese:China, "
    "Colombian:Colombia, Costa Rican:Costa Rica, Croatian:Croatia, Cuban:Cuba, Cypriot:Cyprus, Czech:Czech Republic, "
    "Danish:Denmark, Dutch:Netherlands, Ecuadorian:Ecuador, Egyptian:Egypt, Emirati:United Arab Emirates, "
    "Eritrean:Eritrea, Estonian:Estonia, Ethiopian:Ethiopia, European:Europe, Fijian:Fiji, Filipino:Philippines, "
    "Finnish:Finland, French:France, Gabonese:Gabon, Gambian:Gambia, German:Germany, Ghanaian:Ghana, Greek:Greece, "
    "Guatemalan:Guatemala, Guinean:Guinea, Guyanese:Guyana, Haitian:Haiti, Honduran:Honduras, Hungarian:Hungary, "
    "Icelandic:Iceland, Indian:India, Indonesian:Indonesia, Iranian:Iran, Iraqi:Iraq, Irish:Republic of Ireland, "
    "Israeli:Israel, Italian:Italy, Ivorian:Ivory Coast, Jamaican:Jamaica, Japanese:Japan, Jordanian:Jordan, "
    "Kazakh:Kazakhstan, Kenyan:Kenya, Kosovar:Kosovo, Kuwaiti:Kuwait, Kyrgyz:Kyrgyzstan, Laotian:Laos, "
    "Latvian:Latvia, Lebanese:Lebanon, Liberian:Liberia, Libyan:Libya, Lithuanian:Lithuania, "
    "Macedonian:North Macedonia, Malagasy:Madagascar, Malawian:Malawi, Malaysian:Malaysia, Maldivian:Maldives, "
    "Malian:Mali, Maltese:Malta, Mauritanian:Mauritania, Mauritian:Mauritius, Mexican:Mexico, Moldovan:Moldova, "
    "Mongolian:Mongolia, Montenegrin:Montenegro, Moroccan:Morocco, Mozambican:Mozambique, Namibian:Namibia, "
    "Nepalese:Nepal, Nepali:Nepal, Nicaraguan:Nicaragua, Nigerian:Nigeria, North Korean:North Korea, "
    "Norwegian:Norway, Omani:Oman, Pakistani:Pakistan, Palestinian:State of Palestine, Panamanian:Panama, "
    "Paraguayan:Paraguay, Peruvian:Peru, Philippine:Philippines, Polish:Poland, Portuguese:Portugal, Qatari:Qatar, "
    "Romanian:Romania, Russian:Russia, Rwandan:Rwanda, Salvadoran:El Salvador, Saudi:Saudi Arabia, Scottish:Scotland, "
    "Senegalese:Senegal, Serbian:Serbia, Singaporean:Singapore, Slovak:Slovakia, Slovenian:Slovenia, Somali:Somalia, "
    "South African:South Africa, South Korean:South Korea, South Sudanese:South Sudan, Soviet:Soviet Union, "
    "Spanish:Spain, Sri Lankan:Sri Lanka, Sudanese:Sudan, Swedish:Sweden, Swiss:Switzerland, Syrian:Syria, "
    "Taiwanese:Taiwan, Tajik:Tajikistan, Tanzanian:Tanzania, Thai:Thailand, Tibetan:Tibet, Togolese:Togo, "
    "Tunisian:Tunisia, Turkish:Turkey, Turkmen:Turkmenistan, Ugandan:Uganda, Ukrainian:Ukraine, Uruguayan:Uruguay, "
    "Uzbek:Uzbekistan, Venezuelan:Venezuela, Vietnamese:Vietnam, Welsh:Wales, Yemeni:Yemen, Zambian:Zambia, "
    "Zimbabwean:Zimbabwe"
)
NATIONALITIES = dict(entry.split(":") for entry in phrases(_NATIONALITIES))
"""Adjectives, each with its place."""
COUNTRY_WORDS = NATIONALITIES | dict.fromkeys(
    word_set("Democrats GOP Republican Republicans Sen. Rep."), "United States"
)
"""Words that show which country a text speaks of. News from the United States often does not name it."""
_PRESS_STATES = (
    "Ala. Alabama, Ariz. Arizona, Calif. California, Colo. Colorado, Conn. Connecticut, Fla. Florida, Ga. Georgia, "
    "Ill. Illinois, Ind. Indiana, Kan. Kansas, Ky. Kentucky, Md. Maryland, Mass. Massachusetts, Mich. Michigan, "
    "Minn. Minnesota, Mo. Missouri, Neb. Nebraska, Nev. Nevada, Okla. Oklahoma, Pa. Pennsylvania, Tenn. Tennessee, "
    "Va. Virginia, Vt. Vermont, Wash. Washington, Wis. Wisconsin, Wyo. Wyoming"
)
PRESS_STATES = dict(entry.split(" ", 1) for entry in phrases(_PRESS_STATES))
"""How newspapers shorten the states."""
PEOPLES = word_set("arab buddhist catholic christian hindu hispanic jew kurd latino muslim rohingya shia shiite sunni")
"""Peoples and creeds that are named for no country."""
