// What no proof can show and no run can refute. It stands for a claim that Krait has failed to check in another way.
#pragma once

//@ predicate __krait_unknown(integer claim) reads \nothing;
