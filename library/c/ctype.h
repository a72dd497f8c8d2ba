// Classes of characters. Nothing is said of codes beyond ASCII, which depend on the locale.
// C allows EOF and the values of an unsigned char. glibc also takes those of a char.
#pragma once

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> '0' <= c <= '9' || 'A' <= c <= 'Z' || 'a' <= c <= 'z');
*/
int isalnum(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> 'A' <= c <= 'Z' || 'a' <= c <= 'z');
*/
int isalpha(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> c == ' ' || c == '\t');
*/
int isblank(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> 0 <= c < ' ' || c == 127);
*/
int iscntrl(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result != 0 <==> '0' <= c <= '9';
*/
int isdigit(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> '!' <= c <= '~');
*/
int isgraph(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> 'a' <= c <= 'z');
*/
int islower(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> ' ' <= c <= '~');
*/
int isprint(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> '!' <= c <= '/' || ':' <= c <= 64 || '[' <= c <= '`' || '{' <= c <= '~');
*/
int ispunct(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> c == ' ' || '\t' <= c <= '\r');
*/
int isspace(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -1 <= c <= 127 ==> (\result != 0 <==> 'A' <= c <= 'Z');
*/
int isupper(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result != 0 <==> '0' <= c <= '9' || 'A' <= c <= 'F' || 'a' <= c <= 'f';
*/
int isxdigit(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -128 <= \result <= 255;
    ensures -1 <= c <= 127 ==> \result == ('A' <= c <= 'Z' ? c + 32 : c);
*/
int tolower(int c);

/*@ requires -128 <= c <= 255;
    terminates \true; exits \false;
    assigns \nothing;
    ensures -128 <= \result <= 255;
    ensures -1 <= c <= 127 ==> \result == ('a' <= c <= 'z' ? c - 32 : c);
*/
int toupper(int c);
