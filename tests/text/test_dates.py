import pandas as pd
import pytest

from annovec.text.annotate import annotate

WEDNESDAY = "2016-11-09"
ABSOLUTE = {
    "She was born on March 3, 1961.": ["1961-03-03"],
    "It fell on Thursday, 9th November 1989.": ["1989-11-09"],
    "It opened in Sept. 2001 and closed in 2004.": ["2001-09", "2004"],
    "Logged 2015-02-28, 25/12/2015 and 12/25/2015.": ["2015-02-28", "2015-12-25", "2015-12-25"],
    "It is dated 3/4/2015.": ["2015"],
    "It is dated February 30, 2015.": [],
    "It was held on March 3-5, 2016.": ["2016-03-03", "2016-03-05"],
    "It was held on 3–5 March 2016, or March 3rd-5th 2015.": ["2016-03-03", "2016-03-05", "2015-03-03", "2015-03-05"],
    "It ran between the 3rd and the 5th of March 2016.": ["2016-03-03", "2016-03-05"],
    "It ran from Monday 3 to Friday 7 June 2013.": ["2013-06-03", "2013-06-07"],
    "They met on March 3, 4 and 5, 2016.": ["2016-03-03", "2016-03-04", "2016-03-05"],
    "It closed from March to May 2015, and in Jan-Mar 2014.": ["2015-03", "2015-05", "2014-01", "2014-03"],
    "It closed from March 2015 to May.": ["2015-03", "2015-05"],
    "It ran Dec. 28-Jan. 3, 2017, and November through February 2013.": [
        "2016-12-28",
        "2017-01-03",
        "2012-11",
        "2013-02",
    ],
    "It ran 30 June-2 July 2016.": ["2016-06-30", "2016-07-02"],
    "They blame Theresa May and June 2016.": ["2016-06"],
    "About 2000 people paid $1999 each.": [],
    "Theresa May told USA Today that they may march.": [],
}
RELATIVE = {
    "He resigned on Monday.": ["2016-11-07"],
    "He will resign on Monday.": ["2016-11-14"],
    "He said on Wednesday that the trial is scheduled for Friday.": ["2016-11-09", "2016-11-11"],
    "It began last Wednesday and ends next Wednesday.": ["2016-11-02", "2016-11-16"],
    "It rained yesterday, and it will snow tomorrow.": ["2016-11-08", "2016-11-10"],
    "They met last March and will marry next March.": ["2016-03", "2017-03"],
    "They met on Oct. 3-5.": ["2016-10-03", "2016-10-05"],
    "It opened on March 3 and 5 people died.": ["2016-03-03"],
    "It fell on March 3 to 25 percent.": ["2016-03-03"],
    "They met in December.": ["2015-12"],
    "He will take office on Jan. 20.": ["2017-01-20"],
    "They met in June last year.": ["2015-06"],
    "It began two years ago, or twenty-five years ago.": ["2014", "1991"],
    "It ended 11 months ago, not three days ago.": ["2015-12", "2016-11-06"],
    "Sales fell last month and will rise next year.": ["2016-10", "2017"],
    "Sales doubled over the last year.": [],
    "It formed 4.5 million years ago.": [],
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The values in each text, when it is dated and when it is not."""
    texts = [*ABSOLUTE, *RELATIVE]
    cases = [(text, date) for date in (WEDNESDAY, None) for text in texts]
    documents = pd.DataFrame([(str(at), *case) for at, case in enumerate(cases)], columns=["id", "text", "date"])
    mentions = annotate(documents, tmp_path_factory.mktemp("dates"), workers=1).mentions().query("kind == 'date'")
    return {case: list(mentions.loc[mentions["document"] == str(at), "label"]) for at, case in enumerate(cases)}


@pytest.mark.parametrize("text", ABSOLUTE)
def test_absolute_dates_need_no_article_date(found, text):
    assert found[text, WEDNESDAY] == found[text, None] == ABSOLUTE[text]


@pytest.mark.parametrize("text", RELATIVE)
def test_relative_dates_need_the_articles_date(found, text):
    assert found[text, WEDNESDAY] == RELATIVE[text]
    assert found[text, None] == []
