using System;

namespace Shop.Books;

public delegate void Posted(int amount);

public record Entry(string Account, decimal Amount = 0);

[Flags]
internal enum Side : byte { Debit = 1, [Obsolete] Credit = 1 << 1 }

public partial class Ledger<T> : Base, IDisposable where T : class, new()
{
    #region Don't fold
    private const string Folder = @"C:\class InString { ""\";
    private readonly string raw = """ " } """, other = $"{Folder,5} {{";
    #endregion
    public event Posted? Changed;
    public (int Low, int High) Range { get; private set; } = (0, 1);
    public int Count => raw.Length;
    public T this[int index] { get { var local = index; return null; } }

    public Ledger(int size) : base(size) { }
    ~Ledger() { }

    public async Task<List<T>> LoadAsync<TKey>(TKey key, params int[] rest)
    {
        int Local() => '}';
        return null;
    }

    void IDisposable.Dispose() { }
    public static Ledger<T> operator +(Ledger<T> left, T right) => left;

    private struct Cell { public int Row; }
}

interface IPosted { void Post(); }
