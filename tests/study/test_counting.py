from itertools import groupby

from annovec.study.counting import whole_articles


def test_a_whole_article_is_its_sentences_end_to_end(news_corpus):
    text = news_corpus.sentences()
    by_article = groupby(zip(text.documents, text, strict=True), key=lambda pair: pair[0])
    expected = [[word for _, sentence in group for word in sentence] for _, group in by_article]
    assert 1 < len(expected) < len(text)
    assert list(whole_articles(news_corpus)) == expected
