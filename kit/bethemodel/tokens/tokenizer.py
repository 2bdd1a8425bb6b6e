"""The tokenizer that each turn is given."""

from bethemodel.core.turn import Tokenizer
from bethemodel.tokens.count import count_request
from bethemodel.tokens.cut import cut_reply

TOKENIZER = Tokenizer(count_request=count_request, cut_reply=cut_reply)
